// A group multiplies one tile, kTileDepth at a time, through local memory. Both operands lie there depth by depth, with
// four floats of padding against bank conflicts. The tallest tile is 256 x 16.
enum { kTileVectors = kTileDepth * (256 + 16 + 8) / 4 };

struct Tile {
    int rowShift;
    int columnShift;
    int row; // This thread's first, within the tile.
    int column;
};

FUNCTION struct Tile tileOf(struct Tiling tiling) {
    struct Tile tile;
    tile.columnShift = tiling.acrossShift + 2;
    tile.rowShift = 2;
    while (GROUP_SIZE << 4 >> tile.columnShift >> tile.rowShift > 1) {
        ++tile.rowShift;
    }
    tile.row = (THREAD >> tiling.acrossShift) * 4;
    tile.column = (THREAD & ((1 << tiling.acrossShift) - 1)) * 4;
    return tile;
}

// Loads 1 << shift rows of a or columns of b. Neighbouring threads read along whichever axis is contiguous.
FUNCTION void loadTile(LOCAL float* tile, int shift, IN(float, data), int start, int lineStride, int depthStride,
                       int lines, int depth) {
    const int alongDepth = depthStride == 1;
    for (int cell = THREAD; cell < kTileDepth << shift; cell += GROUP_SIZE) {
        const int line = alongDepth ? cell / kTileDepth : cell & ((1 << shift) - 1);
        const int k = alongDepth ? cell % kTileDepth : cell >> shift;
        float value = 0.0f;
        if (line < lines && k < depth) {
            const int at = start + line * lineStride + k * depthStride;
            value = LOAD(data, at);
        }
        tile[k * ((1 << shift) + 4) + line] = value;
    }
}

FUNCTION int vectorsOfA(struct Tile tile) {
    return kTileDepth * ((1 << tile.rowShift) + 4) / 4;
}

FUNCTION void multiplyPair(struct Tile tile, LOCAL const float4* tileA, LOCAL const float4* tileB, float4* sums) {
    LOCAL const float4* a = tileA + tile.row / 4;
    LOCAL const float4* b = tileB + tile.column / 4;
    UNROLL for (int k = 0; k < kTileDepth; ++k) {
        const float4 left = a[k * ((1 << tile.rowShift >> 2) + 1)];
        const float4 right = b[k * ((1 << tile.columnShift >> 2) + 1)];
        ADD_SCALED(sums[0], left.x, right);
        ADD_SCALED(sums[1], left.y, right);
        ADD_SCALED(sums[2], left.z, right);
        ADD_SCALED(sums[3], left.w, right);
    }
}

FUNCTION void multiplyTiles(struct Tile tile, LOCAL const float4* tiles, float4* sums) {
    multiplyPair(tile, tiles, tiles + vectorsOfA(tile), sums);
}

FUNCTION void unpackSums(const float4* sums, float* results) {
    EACH(row, 4) {
        results[4 * row] = sums[row].x;
        results[4 * row + 1] = sums[row].y;
        results[4 * row + 2] = sums[row].z;
        results[4 * row + 3] = sums[row].w;
    }
}

// Writes a thread's results, of which `rows` x `columns` lie inside the output.
FUNCTION void storeSums(struct Tiling tiling, const float4* sums, int rows, int columns, int start, int rowStride,
                        int channel, GLOBAL const float* bias, IN(float, residual), OUT(float, y), NOTES) {
    float results[16]; // Indexing `sums` in the loop below would keep them out of registers.
    unpackSums(sums, results);
    for (int row = 0; row < min(rows, 4); ++row) {
        for (int column = 0; column < min(columns, 4); ++column) {
            const int at = start + row * rowStride + column;
            const float sum = tiling.alpha * results[4 * row + column];
            STORE(y, at, finish(tiling.epilogue, sum, bias, channel + column, PASS(residual), at));
        }
    }
}

KERNEL multiply(struct Tiling tiling, IN(int, productTable), IN(float, a), IN(float, b), IN(float, bias),
                IN(float, residual), OUT(float, y), NOTES) {
    SHARED float4 tiles[kTileVectors];
    LOCATE(a), LOCATE(b), LOCATE(bias), LOCATE(residual), LOCATE(y);
    GLOBAL const struct Product* product = ENTRIES(Product, productTable) + GROUP_Y;
    const struct Tile tile = tileOf(tiling);
    const int across = divideUp(product->columns, 1 << tile.columnShift);
    const int down = divideUp(product->rows, 1 << tile.rowShift);
    const int matrix = GROUP_X / across / down;
    const int top = GROUP_X / across % down << tile.rowShift;
    const int left = GROUP_X % across << tile.columnShift;
    const int isNeeded = matrix < product->batch.count;
    const int depth = isNeeded ? product->depth : 0;
    int at[3];
    walkTo(&product->batch, isNeeded ? matrix : 0, 3, at);

    float4 sums[4] = {ZERO4, ZERO4, ZERO4, ZERO4};
    for (int k = 0; k < depth; k += kTileDepth) {
        loadTile((LOCAL float*)tiles, tile.rowShift, PASS(a),
                 at[1] + top * product->aRowStride + k * product->aDepthStride, product->aRowStride,
                 product->aDepthStride, product->rows - top, depth - k);
        loadTile((LOCAL float*)(tiles + vectorsOfA(tile)), tile.columnShift, PASS(b),
                 at[2] + left * product->bColumnStride + k * product->bDepthStride, product->bColumnStride,
                 product->bDepthStride, product->columns - left, depth - k);
        BARRIER();
        multiplyTiles(tile, tiles, sums);
        BARRIER();
    }
    const int row = top + tile.row;
    const int column = left + tile.column;
    storeSums(tiling, sums, isNeeded ? product->rows - row : 0, product->columns - column,
              at[0] + row * product->columns + column, product->columns, column, bias, PASS(residual), PASS(y),
              PASS(notes));
}

// The epilogue of a library's product.
KERNEL finishProduct(struct WindowArgs product, IN(float, sums), IN(float, bias), IN(float, residual), OUT(float, y),
                     NOTES) {
    LOCATE(sums), LOCATE(bias), LOCATE(residual), LOCATE(y);
    if (POSITION < product.pixels * product.filters) {
        const float sum = product.tiling.alpha * LOAD(sums, POSITION);
        STORE(y, POSITION,
              finish(product.tiling.epilogue, sum, bias, POSITION % product.filters, PASS(residual), POSITION));
    }
}

// The input position that a tap reads for an output position; -1 if there is none.
FUNCTION int sourceOf(int position, int tap, int stride, int dilation, int pad, int size, int transposed) {
    int source = position * stride - pad + tap * dilation;
    if (transposed) {
        source = position + pad - tap * dilation;
        source = source >= 0 && source % stride == 0 ? source / stride : -1;
    }
    return source < size ? source : -1;
}

// A product whose left operand, the patches, is gathered on the way. Weights are [group, tap, channel, filter].
KERNEL convolve(struct WindowArgs conv, IN(int, imageTable), IN(float, x), IN(float, weights), IN(float, bias),
                IN(float, residual), OUT(float, y), NOTES) {
    SHARED float4 tiles[kTileVectors];
    SHARED int pixels[3][256]; // Each row's image, y and x.
    LOCATE(x), LOCATE(weights), LOCATE(bias), LOCATE(residual), LOCATE(y);
    const struct Image image = ENTRIES(Image, imageTable)[GROUP_Y];
    const struct Tile tile = tileOf(conv.tiling);
    const int rows = image.batch * image.outputHeight * image.outputWidth;
    const int channels = conv.channels / conv.groups;
    const int columns = conv.filters / conv.groups;
    const int across = divideUp(columns, 1 << tile.columnShift);
    const int left = GROUP_X % across << tile.columnShift;
    const int group = GROUP_X / across % conv.groups;
    const int top = GROUP_X / across / conv.groups << tile.rowShift;
    const int depth = top < rows ? conv.kernelHeight * conv.kernelWidth * channels : 0;
    for (int row = THREAD; row < 1 << tile.rowShift; row += GROUP_SIZE) {
        const int pixel = min(top + row, rows - 1);
        pixels[0][row] = pixel / image.outputWidth / image.outputHeight * image.inputHeight;
        pixels[1][row] = pixel / image.outputWidth % image.outputHeight;
        pixels[2][row] = pixel % image.outputWidth;
    }
    BARRIER();

    float4 sums[4] = {ZERO4, ZERO4, ZERO4, ZERO4};
    for (int k = 0; k < depth; k += kTileDepth) {
        const int own = k + THREAD % kTileDepth;
        const int tapY = own / channels / conv.kernelWidth;
        const int tapX = own / channels % conv.kernelWidth;
        const int start = image.input * conv.channels + group * channels + own % channels;
        for (int row = THREAD / kTileDepth; row < 1 << tile.rowShift; row += GROUP_SIZE / kTileDepth) {
            const int fromY = sourceOf(pixels[1][row], tapY, conv.strideY, conv.dilationY, image.padTop,
                                       image.inputHeight, conv.kind);
            const int fromX = sourceOf(pixels[2][row], tapX, conv.strideX, conv.dilationX, image.padLeft,
                                       image.inputWidth, conv.kind);
            ((LOCAL float*)tiles)[THREAD % kTileDepth * ((1 << tile.rowShift) + 4) + row] =
                own < depth && fromY >= 0 && fromX >= 0
                    ? LOAD(x, start + ((pixels[0][row] + fromY) * image.inputWidth + fromX) * conv.channels)
                    : 0.0f;
        }
        loadTile((LOCAL float*)(tiles + vectorsOfA(tile)), tile.columnShift, PASS(weights),
                 (group * depth + k) * columns + left, 1, columns, columns - left, depth - k);
        BARRIER();
        multiplyTiles(tile, tiles, sums);
        BARRIER();
    }
    const int row = top + tile.row;
    const int filter = group * columns + left + tile.column;
    storeSums(conv.tiling, sums, rows - row, columns - left - tile.column, (image.output + row) * conv.filters + filter,
              conv.filters, filter, bias, PASS(residual), PASS(y), PASS(notes));
}
