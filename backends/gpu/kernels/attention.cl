// A group takes a band of one head's queries through all keys, a block at a time. Each thread has 4 x 4 of a block's
// scores, and twice that of the results. The sums so far are scaled down whenever a higher score turns up.

enum {
    kKeysAtOnce = 1 << kAttentionShift,
    kThreadsAcross = kKeysAtOnce / 4,
    kStepsAlongKeys = kKeysAtOnce / kTileDepth,
    kMostBandRows = kLargestGroup / kThreadsAcross * 4,
};

FUNCTION void offerRows(struct Tile tile, const float* own, LOCAL float* parts) {
    EACH(row, 4) {
        parts[tile.column / 4 * kMostBandRows + tile.row + row] = own[row];
    }
}

// The largest or the sum of what the threads side by side have offered for a row.
FUNCTION float foldRow(int row, int takesLargest, LOCAL const float* parts) {
    float result = parts[row];
    for (int other = 1; other < kThreadsAcross; ++other) {
        const float value = parts[other * kMostBandRows + row];
        result = takesLargest ? fmax(result, value) : result + value;
    }
    return result;
}

FUNCTION float4 scaledBy(float4 sums, float factor) {
    float4 result = ZERO4;
    ADD_SCALED(result, factor, sums);
    return result;
}

KERNEL attend(struct AttentionArgs how, IN(int, itemTable), IN(float, q), IN(float, k), IN(float, v), IN(float, bias),
              IN(float, rowTerms), IN(float, columnTerms), OUT(float, y), NOTES) {
    SHARED float4 tiles[kTileDepth * (kMostBandRows + kKeysAtOnce + 8) / 4];
    SHARED float4 shares[kKeysAtOnce * (kMostBandRows + 4) / 4]; // Key by key, as the next product reads them.
    SHARED float parts[kThreadsAcross * kMostBandRows];
    LOCATE(q), LOCATE(k), LOCATE(v), LOCATE(bias), LOCATE(rowTerms), LOCATE(columnTerms), LOCATE(y);
    GLOBAL const struct Attending* item = ENTRIES(Attending, itemTable) + GROUP_Y;
    const struct Tile tile = tileOf(how.tiling);
    const int bands = divideUp(item->queries, 1 << tile.rowShift);
    const int slices = divideUp(item->valueDepth, 2 * kKeysAtOnce);
    const int top = GROUP_X % bands << tile.rowShift;
    const int left = GROUP_X / bands % slices * 2 * kKeysAtOnce;
    const int head = GROUP_X / bands / slices % how.heads;
    const int matrix = GROUP_X / bands / slices / how.heads;
    const int isNeeded = matrix < item->batch.count;
    const int keys = isNeeded ? item->keys : 0;
    const int width = how.heads * item->depth;
    const int valueWidth = how.heads * item->valueDepth;
    int at[4];
    int biasAt[2];
    walkTo(&item->batch, isNeeded ? matrix : 0, 4, at);
    walkTo(&item->biases, isNeeded ? matrix : 0, 2, biasAt);
    LOCAL float4* second = tiles + vectorsOfA(tile);

    float4 results[2][4] = {{ZERO4, ZERO4, ZERO4, ZERO4}, {ZERO4, ZERO4, ZERO4, ZERO4}};
    float highest[4] = {-3.0e38f, -3.0e38f, -3.0e38f, -3.0e38f};
    float totals[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    float4 sums[4] = {ZERO4, ZERO4, ZERO4, ZERO4};
    float scores[16];
    // A block's steps make its scores and then weigh its values. They share one loop, since PoCL miscompiles barriers
    // in several nested ones.
    const int scoreSteps = divideUp(item->depth, kTileDepth);
    const int blockSteps = scoreSteps + (item->valueDepth - left > kKeysAtOnce ? 2 : 1) * kStepsAlongKeys;
    for (int step = 0; step < divideUp(keys, kKeysAtOnce) * blockSteps; ++step) {
        const int first = step / blockSteps * kKeysAtOnce;
        const int valueStep = step % blockSteps - scoreSteps;
        if (valueStep < 0) {
            const int done = step % blockSteps * kTileDepth;
            const int column = head * item->depth + done;
            loadTile((LOCAL float*)tiles, tile.rowShift, PASS(q), at[1] + top * width + column, width, 1,
                     item->queries - top, item->depth - done);
            loadTile((LOCAL float*)second, kAttentionShift, PASS(k),
                     at[2] + first * item->keyStride + column * item->keyDepthStride, item->keyStride,
                     item->keyDepthStride, keys - first, item->depth - done);
        } else {
            const int key = first + valueStep % kStepsAlongKeys * kTileDepth;
            const int column = left + valueStep / kStepsAlongKeys * kKeysAtOnce;
            loadTile((LOCAL float*)second, kAttentionShift, PASS(v),
                     at[3] + key * valueWidth + head * item->valueDepth + column, 1, valueWidth,
                     item->valueDepth - column, keys - key);
        }
        if (valueStep == 0) {
            EACH(row, 4) {
                const float peak = fmax(highest[row], foldRow(tile.row + row, 1, parts));
                const float factor = exp(highest[row] - peak);
                highest[row] = peak;
                totals[row] *= factor;
                results[0][row] = scaledBy(results[0][row], factor);
                results[1][row] = scaledBy(results[1][row], factor);
                EACH(column, 4) {
                    const float share = exp(scores[4 * row + column] - peak);
                    totals[row] += share;
                    ((LOCAL float*)shares)[(tile.column + column) * ((1 << tile.rowShift) + 4) + tile.row + row] =
                        share;
                }
            }
        }
        BARRIER();
        if (valueStep < 0) {
            multiplyTiles(tile, tiles, sums);
        } else if (valueStep < kStepsAlongKeys) {
            multiplyPair(tile, shares + valueStep * vectorsOfA(tile), second, results[0]);
        } else {
            multiplyPair(tile, shares + (valueStep - kStepsAlongKeys) * vectorsOfA(tile), second, results[1]);
        }
        if (valueStep == -1) {
            float peaks[4];
            unpackSums(sums, scores);
            EACH(row, 4) {
                const int query = min(top + tile.row + row, item->queries - 1);
                const int lane = (matrix * item->queries + query) * how.heads + head;
                sums[row] = ZERO4;
                peaks[row] = -INFINITY;
                EACH(column, 4) {
                    const int key = min(first + tile.column + column, keys - 1);
                    float score = how.tiling.alpha * scores[4 * row + column];
                    if (how.hasBias) {
                        score += LOAD(bias, biasAt[1] + query * item->biasStride + head * keys + key);
                    }
                    if (item->keyRows > 0) {
                        score +=
                            LOAD(rowTerms, item->rowTerms + lane * item->keyRows + key / item->keyColumns) +
                            LOAD(columnTerms, item->columnTerms + lane * item->keyColumns + key % item->keyColumns);
                    }
                    scores[4 * row + column] = first + tile.column + column < keys ? score : -INFINITY;
                    peaks[row] = fmax(peaks[row], scores[4 * row + column]);
                }
            }
            offerRows(tile, peaks, parts);
        }
        BARRIER();
    }
    offerRows(tile, totals, parts);
    BARRIER();
    EACH(row, 4) {
        totals[row] = foldRow(tile.row + row, 0, parts);
    }
    EACH(part, 2) {
        const int column = left + part * kKeysAtOnce + tile.column;
        float values[16];
        unpackSums(results[part], values);
        for (int row = 0; row < min(isNeeded ? item->queries - top - tile.row : 0, 4); ++row) {
            const int start = at[0] + (top + tile.row + row) * valueWidth + head * item->valueDepth + column;
            for (int next = 0; next < min(item->valueDepth - column, 4); ++next) {
                STORE(y, start + next, values[4 * row + next] / totals[row]);
            }
        }
    }
}
