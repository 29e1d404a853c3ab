<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">

<context>
<name>Glyphscope</name>
<message><source>Image</source><translation>图像</translation></message>
<message><source>Classes</source><translation>类别</translation></message>
<message><source>Class</source><translation>类别</translation></message>
<message><source>Number</source><translation>编号</translation></message>
<message><source>Boxes</source><translation>框数</translation></message>
<message><source>Images</source><translation>图像</translation></message>
<message><source>Predicted</source><translation>已预测</translation></message>
<message><source>The model's classes</source><translation>模型的类别</translation></message>
<message><source>The model's class</source><translation>模型的类别</translation></message>
<message><source>Your class</source><translation>你的类别</translation></message>
<message><source>Classes of %1</source><translation>%1 的类别</translation></message>
<message><source>Your classes</source><translation>你的类别</translation></message>
<message><source>Exports number the classes as here. Renaming, merging and deleting leave the other numbers as they are.</source><translation>导出时使用这里的编号。重命名、合并和删除不会改变其他类别的编号。</translation></message>
<message><source>Add</source><translation>添加</translation></message>
<message><source>Rename</source><translation>重命名</translation></message>
<message><source>Merge into</source><translation>合并到</translation></message>
<message><source>Delete</source><translation>删除</translation></message>
<message><source>Colour…</source><translation>颜色…</translation></message>
<message><source>Move up</source><translation>上移</translation></message>
<message><source>Move down</source><translation>下移</translation></message>
<message><source>Close the gaps</source><translation>去掉空号</translation></message>
<message><source>renumbering</source><translation>重新编号</translation></message>
<message><source>Drops the free numbers, so that the classes after them get new ones</source><translation>去掉空号，其后的类别会得到新编号</translation></message>
<message><source>The model's boxes on images that have no labels yet</source><translation>模型在尚无标注的图像上找到的框</translation></message>
<message><source>Type your name for a class. One without a tick is left out of the results.</source><translation>输入你对类别的叫法。未勾选的类别不会出现在结果中。</translation></message>
<message><source>Keep only yours</source><translation>只保留你的类别</translation></message>
<message><source>mapping</source><translation>映射</translation></message>
<message><source>Reset</source><translation>重置</translation></message>
<message><source>(free number)</source><translation>（空号）</translation></message>
<message><source>Undo %1</source><translation>撤销%1</translation></message>
<message><source>Nothing was changed: %1.</source><translation>未作更改：%1。</translation></message>
<message><source>new class</source><translation>新类别</translation></message>
<message><source>new class %1</source><translation>新类别 %1</translation></message>
<message><source>adding</source><translation>添加</translation></message>
<message><source>“%1” is now part of “%2”.</source><translation>“%1”已并入“%2”。</translation></message>
<message><source>“%1” is now called “%2”.</source><translation>“%1”已改名为“%2”。</translation></message>
<message><source>merging</source><translation>合并</translation></message>
<message><source>renaming</source><translation>重命名</translation></message>
<message><source>“%1” is deleted with its boxes, and is left out of the model's results.</source><translation>“%1”及其框已删除，也不再出现在模型的结果中。</translation></message>
<message><source>deleting</source><translation>删除</translation></message>
<message><source>colouring</source><translation>更改颜色</translation></message>
<message><source>reordering</source><translation>调整顺序</translation></message>
<message><source>skeleton</source><translation>骨架</translation></message>
<message><source>Skeleton of %1</source><translation>%1 的骨架</translation></message>
<message><source>A person, as in COCO</source><translation>人体（同 COCO）</translation></message>
<message><source>Points, in their order</source><translation>各点（按顺序）</translation></message>
<message><source>One name on each line</source><translation>每行一个名称</translation></message>
<message><source>Lines between them</source><translation>点之间的连线</translation></message>
<message><source>Such as: head - tail</source><translation>例如：头 - 尾</translation></message>
<message><source>Name from 1 to %1 points.</source><translation>请命名 1 到 %1 个点。</translation></message>
<message><source>Two points have the same name.</source><translation>有两个点同名。</translation></message>
<message><source>'%1' is not two of the points with a hyphen between.</source><translation>“%1”不是用连字符连接的两个点。</translation></message>
<message><source>Points that this removes from every object of the class: %L1.</source><translation>将从该类别的每个对象中移除的点数：%L1。</translation></message>
<message><source>Points that are placed already follow their names.</source><translation>已放置的点会跟随其名称。</translation></message>
<message><source>&amp;File</source><translation>文件(&amp;F)</translation></message>
<message><source>&amp;Open images or PDFs…</source><translation>打开图像或 PDF…</translation></message>
<message><source>Open &amp;folder…</source><translation>打开文件夹…</translation></message>
<message><source>Include su&amp;bfolders</source><translation>包含子文件夹</translation></message>
<message><source>Open &amp;recent</source><translation>最近打开</translation></message>
<message><source>Open the sam&amp;ple page</source><translation>打开示例页面</translation></message>
<message><source>Paste an &amp;image</source><translation>粘贴图像</translation></message>
<message><source>Capture part of the scree&amp;n</source><translation>截取屏幕区域</translation></message>
<message><source>Copy a capture's &amp;text at once</source><translation>截图后立即复制文字(&amp;T)</translation></message>
<message><source>&amp;Save results…</source><translation>保存结果…</translation></message>
<message><source>Save results of &amp;all images…</source><translation>保存所有图像的结果…</translation></message>
<message><source>Save results of the se&amp;lected images…</source><translation>保存所选图像的结果(&amp;L)…</translation></message>
<message><source>&amp;Close</source><translation>关闭</translation></message>
<message><source>&amp;Quit</source><translation>退出</translation></message>
<message><source>&amp;Edit</source><translation>编辑(&amp;E)</translation></message>
<message><source>&amp;Copy</source><translation>复制</translation></message>
<message><source>Copy as paragrap&amp;hs</source><translation>按段落复制</translation></message>
<message><source>Copy with the la&amp;yout</source><translation>保留版面复制</translation></message>
<message><source>Copy as a d&amp;ocument</source><translation>复制为文档</translation></message>
<message><source>Select &amp;all</source><translation>全选</translation></message>
<message><source>F&amp;ind in the folder</source><translation>在文件夹中查找(&amp;I)</translation></message>
<message><source>Find and re&amp;place</source><translation>查找和替换(&amp;P)</translation></message>
<message><source>&amp;Labels</source><translation>标注(&amp;L)</translation></message>
<message><source>&amp;Blocks</source><translation>区块(&amp;B)</translation></message>
<message><source>&amp;Model</source><translation>模型(&amp;M)</translation></message>
<message><source>&amp;Run on this image</source><translation>处理当前图像</translation></message>
<message><source>Run on &amp;all images</source><translation>处理所有图像</translation></message>
<message><source>Run on the se&amp;lected images</source><translation>在所选图像上运行(&amp;L)</translation></message>
<message><source>Run on a part of the &amp;image</source><translation>处理图像的一部分</translation></message>
<message><source>Pa&amp;use or resume</source><translation>暂停或继续</translation></message>
<message><source>&amp;Stop</source><translation>停止</translation></message>
<message><source>&amp;More models…</source><translation>更多模型…</translation></message>
<message><source>Open a model &amp;file…</source><translation>打开模型文件…</translation></message>
<message><source>Open a model f&amp;older…</source><translation>打开模型文件夹…</translation></message>
<message><source>&amp;Pair text stages…</source><translation>组合文字模型…</translation></message>
<message><source>For do&amp;cuments</source><translation>用于文档</translation></message>
<message><source>Se&amp;ttings</source><translation>设置</translation></message>
<message><source>&amp;Devices…</source><translation>设备…</translation></message>
<message><source>&amp;View</source><translation>视图(&amp;V)</translation></message>
<message><source>&amp;Previous image</source><translation>上一张图像</translation></message>
<message><source>&amp;Next image</source><translation>下一张图像</translation></message>
<message><source>&amp;Search the folder</source><translation>搜索文件夹</translation></message>
<message><source>Zoom &amp;in</source><translation>放大</translation></message>
<message><source>Zoom &amp;out</source><translation>缩小</translation></message>
<message><source>&amp;Fit to window</source><translation>适合窗口</translation></message>
<message><source>&amp;Actual size</source><translation>实际大小</translation></message>
<message><source>Turn the page l&amp;eft</source><translation>向左旋转页面(&amp;E)</translation></message>
<message><source>Turn the page &amp;right</source><translation>向右旋转页面(&amp;R)</translation></message>
<message><source>Show pages &amp;upright</source><translation>自动摆正页面(&amp;U)</translation></message>
<message><source>Te&amp;xt in paragraphs</source><translation>按段落显示文字(&amp;X)</translation></message>
<message><source>Fiel&amp;ds of a form</source><translation>表单字段(&amp;D)</translation></message>
<message><source>Page as a do&amp;cument</source><translation>以文档形式显示页面</translation></message>
<message><source>Show &amp;boxes</source><translation>显示边框</translation></message>
<message><source>Time and &amp;memory</source><translation>耗时与内存</translation></message>
<message><source>&amp;Theme</source><translation>主题</translation></message>
<message><source>As the &amp;desktop</source><translation>跟随系统</translation></message>
<message><source>&amp;Light</source><translation>浅色</translation></message>
<message><source>Dar&amp;k</source><translation>深色</translation></message>
<message><source>&amp;Language</source><translation>语言 (Language)</translation></message>
<message><source>Switch between light and dark</source><translation>切换浅色与深色</translation></message>
<message><source>&amp;Help</source><translation>帮助(&amp;H)</translation></message>
<message><source>&amp;Manual</source><translation>手册(&amp;M)</translation></message>
<message><source>&amp;Keyboard shortcuts…</source><translation>快捷键…</translation></message>
<message><source>Copy &amp;diagnostics</source><translation>复制诊断信息</translation></message>
<message><source>&amp;About Glyphscope</source><translation>关于 Glyphscope</translation></message>
<message><source>Open</source><translation>打开</translation></message>
<message><source>Folder</source><translation>文件夹</translation></message>
<message><source>Model</source><translation>模型</translation></message>
<message><source>Read</source><translation>识别</translation></message>
<message><source>Read all</source><translation>全部识别</translation></message>
<message><source>Change the key</source><translation>更改按键</translation></message>
<message><source>No key</source><translation>不设按键</translation></message>
<message><source>Press the new key for “%1”.</source><translation>请按下“%1”的新按键。</translation></message>
<message><source>Keyboard shortcuts</source><translation>快捷键</translation></message>
<message><source>Search for a command or a key</source><translation>搜索命令或按键</translation></message>
<message><source>Preset</source><translation>预设</translation></message>
<message><source>Command</source><translation>命令</translation></message>
<message><source>Keys</source><translation>按键</translation></message>
<message><source>Change the key…</source><translation>更改按键…</translation></message>
<message><source>Reset all</source><translation>全部重置</translation></message>
<message><source>Keys as in</source><translation>按键方案</translation></message>
<message><source>On the image, while labelling</source><translation>标注时，在图像上</translation></message>
<message><source>Move the shapes, or the active handle</source><translation>移动形状或当前控制点</translation></message>
<message><source>Arrows; with Shift by 10</source><translation>方向键；按住 Shift 每次 10 像素</translation></message>
<message><source>Go through the shapes</source><translation>依次切换形状</translation></message>
<message><source>Tab and Shift+Tab</source><translation>Tab 和 Shift+Tab</translation></message>
<message><source>Resize the shapes</source><translation>调整形状大小</translation></message>
<message><source>Ctrl+Arrows</source><translation>Ctrl+方向键</translation></message>
<message><source>Draw without the mouse</source><translation>不用鼠标绘制</translation></message>
<message><source>Arrows, and Space for each point</source><translation>方向键，按空格放置每个点</translation></message>
<message><source>Select several</source><translation>多选</translation></message>
<message><source>Ctrl+click, or drag a band</source><translation>Ctrl+点击，或拖动框选</translation></message>
<message><source>Add a corner to a polygon</source><translation>为多边形添加顶点</translation></message>
<message><source>Drag the middle of an edge</source><translation>拖动边的中点</translation></message>
<message><source>Pan</source><translation>平移</translation></message>
<message><source>Space+drag, or the middle button</source><translation>空格+拖动，或鼠标中键</translation></message>
<message><source>Stop drawing, or select nothing</source><translation>停止绘制或取消选择</translation></message>
<message><source>Esc</source><translation>Esc</translation></message>
<message><source>That key no longer means “%1”.</source><translation>该按键不再用于“%1”。</translation></message>
<message><source>Choose automatically</source><translation>自动选择</translation></message>
<message><source>Running on %1, because %2</source><translation>正在 %1 上运行，原因：%2</translation></message>
<message><source>Show the devices</source><translation>查看设备</translation></message>
<message><source>CPU</source><translation>CPU</translation></message>
<message><source>Reference</source><translation>参考实现</translation></message>
<message><source>CPU (oneDNN)</source><translation>CPU (oneDNN)</translation></message>
<message><source>Reference (slow)</source><translation>参考实现（慢）</translation></message>
<message><source>Backend</source><translation>后端</translation></message>
<message><source>Auto: %1</source><translation>自动：%1</translation></message>
<message><source>Auto</source><translation>自动</translation></message>
<message><source>%1 (unavailable)</source><translation>%1（不可用）</translation></message>
<message><source>Devices…</source><translation>设备…</translation></message>
<message><source>Where models run: %1</source><translation>模型运行于：%1</translation></message>
<message><source>Devices</source><translation>设备</translation></message>
<message><source>Asking the drivers…</source><translation>正在查询驱动…</translation></message>
<message><source>CPU precision</source><translation>CPU 精度</translation></message>
<message><source>Automatic: the fastest that passes a check</source><translation>自动：通过校验的最快精度</translation></message>
<message><source>GPU precision</source><translation>GPU 精度</translation></message>
<message><source>f32: exact</source><translation>f32：精确</translation></message>
<message><source>Automatic: f16 where it passes a check</source><translation>自动：通过检查时使用 f16</translation></message>
<message><source>f16: less exact, and faster or smaller</source><translation>f16：精度略低，更快或更省内存</translation></message>
<message><source>Memory cap</source><translation>内存上限</translation></message>
<message><source> MiB</source><translation> MiB</translation></message>
<message><source>None</source><translation>无</translation></message>
<message><source>GPU memory cap</source><translation>显存上限</translation></message>
<message><source>Close</source><translation>关闭</translation></message>
<message><source>Use</source><translation>使用</translation></message>
<message><source>In use</source><translation>使用中</translation></message>
<message><source>Heading %1</source><translation>%1 级标题</translation></message>
<message><source>List item, level %1</source><translation>列表项，第 %1 级</translation></message>
<message><source>&amp;Kind</source><translation>类型</translation></message>
<message><source>Read &amp;earlier</source><translation>提前阅读</translation></message>
<message><source>Read &amp;later</source><translation>推后阅读</translation></message>
<message><source>Remove the &amp;block or line</source><translation>删除区块或表格线</translation></message>
<message><source>&amp;Merge the cells</source><translation>合并单元格</translation></message>
<message><source>&amp;Split the merged cells</source><translation>拆分已合并的单元格</translation></message>
<message><source>Add a &amp;row line</source><translation>添加行线</translation></message>
<message><source>Add a &amp;column line</source><translation>添加列线</translation></message>
<message><source>Remove the line &amp;above</source><translation>删除上方的线</translation></message>
<message><source>Remove the line on the le&amp;ft</source><translation>删除左侧的线</translation></message>
<message><source>&amp;Header down to this row</source><translation>表头到此行为止</translation></message>
<message><source>Find the blocks a&amp;new</source><translation>重新查找区块</translation></message>
<message><source>order of blocks</source><translation>区块顺序</translation></message>
<message><source>merging cells</source><translation>合并单元格</translation></message>
<message><source>splitting cells</source><translation>拆分单元格</translation></message>
<message><source>header rows</source><translation>表头行</translation></message>
<message><source>row line</source><translation>行线</translation></message>
<message><source>column line</source><translation>列线</translation></message>
<message><source>removing a block</source><translation>删除区块</translation></message>
<message><source>Blocks on the page</source><translation>页面上的区块</translation></message>
<message><source>size of a block</source><translation>区块大小</translation></message>
<message><source>moving a line</source><translation>移动表格线</translation></message>
<message><source>new block</source><translation>新建区块</translation></message>
<message><source>Cells of the table</source><translation>表格的单元格</translation></message>
<message><source>Nothing was copied, since there is no text.</source><translation>没有文字，因此未复制任何内容。</translation></message>
<message><source>Copied the page</source><translation>已复制页面</translation></message>
<message><source>Copied the block</source><translation>已复制区块</translation></message>
<message><source>Copied the cells</source><translation>已复制单元格</translation></message>
<message><source>Copied the table</source><translation>已复制表格</translation></message>
<message><source>Kind of block</source><translation>区块类型</translation></message>
<message><source>Models for blocks and tables</source><translation>区块和表格的模型</translation></message>
<message><source>No block</source><translation>未选区块</translation></message>
<message><source>Click a block to correct it. Drag beside the blocks, or with Shift, to draw one.</source><translation>单击区块可进行修改。在区块旁拖动或按住 Shift 拖动可绘制区块。</translation></message>
<message><source>Drag a line to move it, or over cells to select them. A right click adds a line there.</source><translation>拖动表格线可移动它，拖过单元格可选中它们。右键单击可在该处添加线。</translation></message>
<message><source>The blocks cannot be changed, since this image's labels are not its text.</source><translation>此图像的标注不是它的文字，因此无法修改区块。</translation></message>
<message><source>Preview of the document</source><translation>文档预览</translation></message>
<message><source>Finding the blocks…</source><translation>正在查找区块…</translation></message>
<message><source>Loading the model</source><translation>正在加载模型</translation></message>
<message><source>The document shows once this page is read.</source><translation>识别此页后即显示文档。</translation></message>
<message><source>kind of block</source><translation>区块类型</translation></message>
<message><source>cell</source><translation>单元格</translation></message>
<message><source>finding the blocks anew</source><translation>重新查找区块</translation></message>
<message><source>%1 to download</source><translation>需下载 %1</translation></message>
<message><source>%1 (%2, recommended)</source><translation>%1（%2，推荐）</translation></message>
<message><source>%1 (%2, untested)</source><translation>%1（%2，未测试）</translation></message>
<message><source>Rules alone (nothing to download)</source><translation>仅用规则（无需下载）</translation></message>
<message><source>A model file…</source><translation>模型文件…</translation></message>
<message><source>Open a model</source><translation>打开模型</translation></message>
<message><source>A model folder…</source><translation>模型文件夹…</translation></message>
<message><source>Find &amp;blocks with</source><translation>查找区块的方式</translation></message>
<message><source>Find &amp;cells with</source><translation>查找单元格的方式</translation></message>
<message><source>Take a PDF's own &amp;text</source><translation>使用 PDF 自带的文字</translation></message>
<message><source>Save as CSV…</source><translation>另存为 CSV…</translation></message>
<message><source>Fields</source><translation>字段</translation></message>
<message><source>Fields of all pages</source><translation>所有页面的字段</translation></message>
<message><source>not read yet</source><translation>尚未识别</translation></message>
<message><source>cannot be read</source><translation>无法读取</translation></message>
<message><source>Collecting…</source><translation>正在汇总…</translation></message>
<message><source>No cell is in doubt.</source><translation>没有存疑的单元格。</translation></message>
<message><source>Cells in doubt: %L1. Type over one to correct it, or press Enter to accept it and go on.</source><translation>存疑的单元格：%L1。直接输入即可更正，或按 Enter 接受并继续。</translation></message>
<message><source>this page is labelled with objects, so its text cannot be corrected</source><translation>此页标注的是物体，因此无法更正其文字</translation></message>
<message><source>typing</source><translation>输入</translation></message>
<message><source>Save the fields</source><translation>保存字段</translation></message>
<message><source>CSV (*.csv)</source><translation>CSV (*.csv)</translation></message>
<message><source>Saved %1</source><translation>已保存 %1</translation></message>
<message><source>Cells that are still in doubt: %L1.</source><translation>仍然存疑的单元格：%L1。</translation></message>
<message><source>Pages left out because they are not read: %L1.</source><translation>因尚未识别而略去的页面：%L1。</translation></message>
<message><source>The fields were not saved. %1</source><translation>字段未保存。%1</translation></message>
<message><source>Zones on the page</source><translation>页面上的区域</translation></message>
<message><source>left out</source><translation>已排除</translation></message>
<message><source>Collect from all pages</source><translation>从所有页面汇总</translation></message>
<message><source>Zones</source><translation>区域</translation></message>
<message><source>Field</source><translation>字段</translation></message>
<message><source>On this page</source><translation>本页的内容</translation></message>
<message><source>Remove</source><translation>删除</translation></message>
<message><source>Save zones…</source><translation>保存区域…</translation></message>
<message><source>Open zones…</source><translation>打开区域…</translation></message>
<message><source>Zones can be drawn once this page is read.</source><translation>识别此页后即可绘制区域。</translation></message>
<message><source>This page is not the form that the zones were drawn on, which is %1.</source><translation>此页不是绘制区域时所用的表单（%1）。</translation></message>
<message><source>Drag over each value on the page, and name it. The zones follow each scan's printed words.</source><translation>在页面上框出每个值并命名。区域会跟随每张扫描件上的印刷文字。</translation></message>
<message><source>Make a field</source><translation>设为字段</translation></message>
<message><source>Leave out</source><translation>排除</translation></message>
<message><source>Text in a zone that is left out, such as a watermark, is dropped from every page</source><translation>被排除区域中的文字（如水印）会从每一页中去掉</translation></message>
<message><source>The zones hold until the folder is closed, since they cannot be saved in it. %1.</source><translation>区域无法保存到文件夹中，只在关闭文件夹前有效。%1。</translation></message>
<message><source>The zones were not changed: %1.</source><translation>区域未更改：%1。</translation></message>
<message><source>Field %1</source><translation>字段 %1</translation></message>
<message><source>Save zones</source><translation>保存区域</translation></message>
<message><source>Zones (*.json)</source><translation>区域 (*.json)</translation></message>
<message><source>The zones were not saved. %1</source><translation>区域未保存。%1</translation></message>
<message><source>Open zones</source><translation>打开区域</translation></message>
<message><source>The zones were not opened. %1</source><translation>区域未打开。%1</translation></message>
<message><source>The model is not ready.</source><translation>模型尚未就绪。</translation></message>
<message><source>The diagnostics are on the clipboard. The log in them may name your files.</source><translation>诊断信息已复制到剪贴板。其中的日志可能包含您的文件名。</translation></message>
<message><source>The language changes when Glyphscope starts again.</source><translation>语言将在 Glyphscope 重新启动后生效。</translation></message>
<message><source>About Glyphscope</source><translation>关于 Glyphscope</translation></message>
<message><source>&lt;h3&gt;Glyphscope %1&lt;/h3&gt;&lt;p&gt;Reads text and finds objects in images, on your own computer.&lt;/p&gt;&lt;p&gt;Free software under the MIT licence, built with Qt %2.&lt;/p&gt;</source><translation>&lt;h3&gt;Glyphscope %1&lt;/h3&gt;&lt;p&gt;在您自己的电脑上识别图像中的文字和物体。&lt;/p&gt;&lt;p&gt;采用 MIT 许可证的自由软件，基于 Qt %2 构建。&lt;/p&gt;&lt;p&gt;中文界面为机器翻译，未经母语者校对。&lt;/p&gt;</translation></message>
<message><source>Manual</source><translation>手册</translation></message>
<message><source>Pages of the manual</source><translation>手册目录</translation></message>
<message><source>%L1 selected</source><translation>已选 %L1</translation></message>
<message><source>%L1 found</source><translation>找到 %L1 张</translation></message>
<message><source>%L1 of %L2</source><translation>%L1 / %L2</translation></message>
<message><source>The screen could not be captured. Copy a screenshot with the desktop's own tool, and paste it here.</source><translation>无法截取屏幕。请用桌面自带的工具复制截图，再粘贴到这里。</translation></message>
<message><source>Paste</source><translation>粘贴</translation></message>
<message><source>The clipboard holds no image and no file.</source><translation>剪贴板中没有图像或文件。</translation></message>
<message><source>The capture has no text, so nothing was copied.</source><translation>截图中没有文字，因此未复制任何内容。</translation></message>
<message><source>The capture's text is on the clipboard.</source><translation>截图中的文字已复制到剪贴板。</translation></message>
<message><source>Drag over the part to run the model on. Esc cancels.</source><translation>拖动框出要运行模型的部分。按 Esc 取消。</translation></message>
<message><source>These are the results of the part that you selected.</source><translation>当前显示的是所选部分的结果。</translation></message>
<message><source>Show the whole image's</source><translation>显示整张图像的结果</translation></message>
<message><source>%1 is locked.</source><translation>%1 已加密。</translation></message>
<message><source>Enter the password…</source><translation>输入密码…</translation></message>
<message><source>Password</source><translation>密码</translation></message>
<message><source>The password of this PDF. It is not stored.</source><translation>请输入此 PDF 的密码。密码不会被保存。</translation></message>
<message><source>The turn holds until the folder is closed, since it cannot be saved. %1.</source><translation>旋转无法保存，只在关闭文件夹前有效。%1。</translation></message>
<message><source>the desktop gave no picture</source><translation>桌面没有返回图像</translation></message>
<message><source>Drag over the part to capture. Esc cancels.</source><translation>拖动框出要截取的部分。按 Esc 取消。</translation></message>
<message><source>%1: %L2 of %L3.</source><translation>%1：%L2 / %L3。</translation></message>
<message><source>Cannot be read: %L1.</source><translation>无法读取：%L1。</translation></message>
<message><source>Read text and find objects</source><translation>识别文字，检测物体</translation></message>
<message><source>Open images</source><translation>打开图像</translation></message>
<message><source>Open a folder</source><translation>打开文件夹</translation></message>
<message><source>Drop images, PDFs, a folder or a model here. They never leave this computer.</source><translation>将图像、PDF、文件夹或模型拖到这里。它们不会离开这台电脑。</translation></message>
<message><source>Try the sample page</source><translation>试用示例页面</translation></message>
<message><source>Capture the screen</source><translation>截取屏幕</translation></message>
<message><source>Recent</source><translation>最近打开</translation></message>
<message><source>New</source><translation>未处理</translation></message>
<message><source>Edited</source><translation>已编辑</translation></message>
<message><source>Confirmed</source><translation>已确认</translation></message>
<message><source>the folder's labels are still being opened</source><translation>文件夹的标注仍在打开中</translation></message>
<message><source>%1 was changed later. Undo that first, and then the change to the folder.</source><translation>%1 之后又有更改。请先撤销它，再撤销对文件夹的更改。</translation></message>
<message><source>%1 has an earlier change to redo first.</source><translation>%1 有更早的更改需要先重做。</translation></message>
<message><source>object</source><translation>物体</translation></message>
<message><source>class</source><translation>更改类别</translation></message>
<message><source>drawing</source><translation>绘制</translation></message>
<message><source>reading</source><translation>识别</translation></message>
<message><source>Text of the line</source><translation>该行的文字</translation></message>
<message><source>Type the text</source><translation>输入文字</translation></message>
<message><source>Enter keeps  ·  Tab goes on  ·  Esc cancels</source><translation>Enter 保存  ·  Tab 下一个  ·  Esc 取消</translation></message>
<message><source>Or:</source><translation>或：</translation></message>
<message><source>%1 in place of %2 (Alt+%3)</source><translation>用 %1 替换 %2（Alt+%3）</translation></message>
<message><source>Search text</source><translation>搜索文字</translation></message>
<message><source>Search the folder's text, classes and file names</source><translation>搜索文件夹中的文字、类别和文件名</translation></message>
<message><source>Filter by state, class or score</source><translation>按状态、类别或得分筛选</translation></message>
<message><source>Search classes</source><translation>搜索类别</translation></message>
<message><source>All images</source><translation>所有图像</translation></message>
<message><source>With the class</source><translation>包含类别</translation></message>
<message><source>With a score below</source><translation>得分低于</translation></message>
<message><source>&amp;Undo</source><translation>撤销</translation></message>
<message><source>&amp;Redo</source><translation>重做</translation></message>
<message><source>Cu&amp;t</source><translation>剪切</translation></message>
<message><source>&amp;Paste</source><translation>粘贴</translation></message>
<message><source>&amp;Duplicate</source><translation>创建副本</translation></message>
<message><source>Copy shapes &amp;from the previous image</source><translation>从上一张图像复制形状</translation></message>
<message><source>De&amp;lete</source><translation>删除</translation></message>
<message><source>&amp;Edit the text or class</source><translation>编辑文字或类别</translation></message>
<message><source>Read the selected li&amp;nes again</source><translation>重新识别所选文本行</translation></message>
<message><source>Mark as unreada&amp;ble</source><translation>标记为无法辨认</translation></message>
<message><source>&amp;Split the line</source><translation>拆分文本行</translation></message>
<message><source>&amp;Merge</source><translation>合并</translation></message>
<message><source>Arran&amp;ge</source><translation>排列</translation></message>
<message><source>Select the &amp;next shape</source><translation>选择下一个形状</translation></message>
<message><source>Select the &amp;previous shape</source><translation>选择上一个形状</translation></message>
<message><source>Pick a &amp;handle for the arrows</source><translation>选择方向键要移动的控制点</translation></message>
<message><source>Turn &amp;left by a degree</source><translation>向左旋转一度</translation></message>
<message><source>Turn &amp;right by a degree</source><translation>向右旋转一度</translation></message>
<message><source>Turn the text a quarter l&amp;eft</source><translation>文字向左转 90°(&amp;E)</translation></message>
<message><source>Turn the text a &amp;quarter right</source><translation>文字向右转 90°(&amp;Q)</translation></message>
<message><source>Move &amp;up in the list</source><translation>在列表中上移</translation></message>
<message><source>Move &amp;down in the list</source><translation>在列表中下移</translation></message>
<message><source>&amp;Sort into reading order</source><translation>按阅读顺序排序</translation></message>
<message><source>&amp;Group</source><translation>编组(&amp;G)</translation></message>
<message><source>Ungr&amp;oup</source><translation>取消编组(&amp;O)</translation></message>
<message><source>&amp;Edit labels</source><translation>编辑标注</translation></message>
<message><source>&amp;Tool</source><translation>工具</translation></message>
<message><source>Cl&amp;ass</source><translation>类别</translation></message>
<message><source>Mana&amp;ge the classes…</source><translation>管理类别(&amp;G)…</translation></message>
<message><source>&amp;Confirm and go on</source><translation>确认并继续</translation></message>
<message><source>Confirm as e&amp;mpty and go on</source><translation>确认为空并继续</translation></message>
<message><source>&amp;Withdraw the confirmation</source><translation>撤回确认</translation></message>
<message><source>&amp;Selected images</source><translation>所选图像(&amp;S)</translation></message>
<message><source>&amp;Confirm their labels</source><translation>确认其标注(&amp;C)</translation></message>
<message><source>&amp;Withdraw their confirmation</source><translation>撤回其确认(&amp;W)</translation></message>
<message><source>&amp;Discard their labels</source><translation>丢弃其标注(&amp;D)</translation></message>
<message><source>&amp;Next unconfirmed image</source><translation>下一张未确认的图像</translation></message>
<message><source>&amp;Previous unconfirmed image</source><translation>上一张未确认的图像</translation></message>
<message><source>Next &amp;least certain shape</source><translation>下一个最不确定的形状</translation></message>
<message><source>&amp;Differences from the model</source><translation>与模型的差异</translation></message>
<message><source>&amp;Next difference</source><translation>下一处差异</translation></message>
<message><source>&amp;Accept the difference</source><translation>接受此差异</translation></message>
<message><source>&amp;Reject the difference</source><translation>拒绝此差异</translation></message>
<message><source>A&amp;ccept all differences</source><translation>接受所有差异</translation></message>
<message><source>Re&amp;ject all differences</source><translation>拒绝所有差异</translation></message>
<message><source>Model &amp;quality…</source><translation>模型质量…</translation></message>
<message><source>&amp;Import…</source><translation>导入…</translation></message>
<message><source>E&amp;xport…</source><translation>导出…</translation></message>
<message><source>Line of text</source><translation>文本行</translation></message>
<message><source>Class %1</source><translation>类别 %1</translation></message>
<message><source>&amp;Outlines and masks</source><translation>轮廓和掩码(&amp;O)</translation></message>
<message><source>&amp;Next outline or key point</source><translation>下一个轮廓或关键点(&amp;N)</translation></message>
<message><source>&amp;Keep the outline</source><translation>保留轮廓(&amp;K)</translation></message>
<message><source>&amp;Clear the clicks</source><translation>清除点击(&amp;C)</translation></message>
<message><source>Clicks e&amp;xclude</source><translation>点击表示排除(&amp;X)</translation></message>
<message><source>&amp;Larger brush</source><translation>加大画笔(&amp;L)</translation></message>
<message><source>S&amp;maller brush</source><translation>缩小画笔(&amp;M)</translation></message>
<message><source>Turn the &amp;selected boxes into outlines</source><translation>将所选框转为轮廓(&amp;S)</translation></message>
<message><source>Turn &amp;all images' boxes into outlines</source><translation>将所有图像的框转为轮廓(&amp;A)</translation></message>
<message><source>Outline &amp;with</source><translation>轮廓模型(&amp;W)</translation></message>
<message><source>&amp;Find objects</source><translation>查找对象(&amp;F)</translation></message>
<message><source>By &amp;words…</source><translation>按文字(&amp;W)…</translation></message>
<message><source>&amp;Like the selected ones</source><translation>与所选对象相似的(&amp;L)</translation></message>
<message><source>&amp;Forget the examples</source><translation>清除示例(&amp;F)</translation></message>
<message><source>&amp;Key points and links</source><translation>关键点和链接(&amp;K)</translation></message>
<message><source>Edit the class's &amp;skeleton…</source><translation>编辑类别的骨架(&amp;S)…</translation></message>
<message><source>Mark the key point as &amp;hidden or seen</source><translation>将关键点标为遮挡或可见(&amp;H)</translation></message>
<message><source>Set the lines' &amp;key class</source><translation>设置文本行的关键信息类别(&amp;K)</translation></message>
<message><source>&amp;Remove the lines' links</source><translation>移除文本行的链接(&amp;R)</translation></message>
<message><source>Show the &amp;links</source><translation>显示链接(&amp;L)</translation></message>
<message><source>&amp;Edit the class</source><translation>编辑类别(&amp;E)</translation></message>
<message><source>Mark as not to &amp;be counted</source><translation>标记为不计入(&amp;B)</translation></message>
<message><source>&amp;Split the box</source><translation>拆分框(&amp;S)</translation></message>
<message><source>&amp;Sort from the top left</source><translation>从左上角起排序(&amp;S)</translation></message>
<message><source>Labelling tools</source><translation>标注工具</translation></message>
<message><source>This folder has labels in the format of %1.</source><translation>此文件夹含有 %1 格式的标注。</translation></message>
<message><source>Every image is confirmed.</source><translation>所有图像均已确认。</translation></message>
<message><source>Export…</source><translation>导出…</translation></message>
<message><source>Esc stops drawing.</source><translation>按 Esc 停止绘制。</translation></message>
<message><source>Try it out: the sample's labels are not saved.</source><translation>尽管试用：示例的标注不会保存。</translation></message>
<message><source>Import…</source><translation>导入…</translation></message>
<message><source>Outlines</source><translation>轮廓</translation></message>
<message><source>Some outlines are still to come. The window closes once they are saved.</source><translation>还有轮廓尚未生成。保存之后窗口将关闭。</translation></message>
<message><source>Find by words</source><translation>按文字查找</translation></message>
<message><source>What to find</source><translation>查找内容</translation></message>
<message><source>Name each class in English, with commas between. The results are predictions for you to review.</source><translation>请用英文写出各个类别，以逗号分隔。结果是预测，需要您审核。</translation></message>
<message><source>Find in this image</source><translation>在此图像中查找</translation></message>
<message><source>Find in all images</source><translation>在所有图像中查找</translation></message>
<message><source>The model now looks for objects like these too.</source><translation>模型现在也会查找与这些相似的对象。</translation></message>
<message><source>grouping</source><translation>编组</translation></message>
<message><source>ungrouping</source><translation>取消编组</translation></message>
<message><source>unlinking</source><translation>取消链接</translation></message>
<message><source>Outlines that were not ready yet, and were not kept: %L1</source><translation>尚未生成、因而未保留的轮廓：%L1</translation></message>
<message><source>Choose another model</source><translation>选择其他模型</translation></message>
<message><source>%1 now makes the outlines. Choose the tool “Click to outline” to use it.</source><translation>现在由 %1 生成轮廓。选择“点击生成轮廓”工具即可使用。</translation></message>
<message><source>%1 (%2 download)</source><translation>%1（需下载 %2）</translation></message>
<message><source>There are no boxes of objects to outline.</source><translation>没有可生成轮廓的对象框。</translation></message>
<message><source>Outlining the boxes of image %L1 of %L2</source><translation>正在为第 %L1 张图像（共 %L2 张）的框生成轮廓</translation></message>
<message><source>outlining</source><translation>生成轮廓</translation></message>
<message><source>No box became an outline.</source><translation>没有框被转为轮廓。</translation></message>
<message><source>Boxes that became outlines: %L1. Their images need confirming.</source><translation>已转为轮廓的框：%L1 个。它们所在的图像需要确认。</translation></message>
<message><source>Boxes in which the model found nothing: %L1.</source><translation>模型未在其中找到对象的框：%L1 个。</translation></message>
<message><source>Images that failed: %L1. The first is %2</source><translation>失败的图像：%L1 张。第一张是 %2</translation></message>
<message><source>Ends as</source><translation>保存为</translation></message>
<message><source>Width</source><translation>宽度</translation></message>
<message><source>Skeleton</source><translation>骨架</translation></message>
<message><source>Key class</source><translation>关键信息类别</translation></message>
<message><source>Polygon</source><translation>多边形</translation></message>
<message><source>Mask</source><translation>掩码</translation></message>
<message><source>Box</source><translation>矩形框</translation></message>
<message><source>Rotated box</source><translation>旋转框</translation></message>
<message><source>What the selected lines are on the form. Type a name to add one.</source><translation>所选文本行在表单中的角色。输入名称即可添加。</translation></message>
<message><source>Name the points…</source><translation>命名各点…</translation></message>
<message><source>1 point…</source><translation>1 个点…</translation></message>
<message><source>%L1 points…</source><translation>%L1 个点…</translation></message>
<message><source>key class</source><translation>关键信息类别</translation></message>
<message><source>withdrawing</source><translation>撤回确认</translation></message>
<message><source>confirming</source><translation>确认</translation></message>
<message><source>discarding</source><translation>丢弃</translation></message>
<message><source>Changed %L1 of %L2 images.</source><translation>已更改 %L2 张图像中的 %L1 张。</translation></message>
<message><source>%L1 have no result and no labels to confirm.</source><translation>%L1 张没有可确认的结果或标注。</translation></message>
<message><source>Not confirmed: some outlines are still to come.</source><translation>未确认：还有轮廓尚未生成。</translation></message>
<message><source>accepting</source><translation>接受</translation></message>
<message><source>rejecting</source><translation>拒绝</translation></message>
<message><source>duplicating</source><translation>创建副本</translation></message>
<message><source>marking</source><translation>标记</translation></message>
<message><source>turning</source><translation>旋转</translation></message>
<message><source>sorting</source><translation>排序</translation></message>
<message><source>&amp;Undo %1</source><translation>撤销%1</translation></message>
<message><source>&amp;Redo %1</source><translation>重做%1</translation></message>
<message><source>pasting</source><translation>粘贴</translation></message>
<message><source>copying</source><translation>复制</translation></message>
<message><source>splitting</source><translation>拆分</translation></message>
<message><source>not counted</source><translation>不计入</translation></message>
<message><source>Unreadable</source><translation>无法辨认</translation></message>
<message><source>No text yet</source><translation>尚无文字</translation></message>
<message><source>Labels</source><translation>标注</translation></message>
<message><source>The class of the selected shapes and of the next one drawn. Type a name to add one.</source><translation>所选形状及下一个绘制形状的类别。输入名称可添加类别。</translation></message>
<message><source>Review</source><translation>查看</translation></message>
<message><source>Accept</source><translation>接受</translation></message>
<message><source>Reject</source><translation>拒绝</translation></message>
<message><source>Accept all</source><translation>全部接受</translation></message>
<message><source>Reject all</source><translation>全部拒绝</translation></message>
<message><source>Go on</source><translation>继续</translation></message>
<message><source>Confirm and go on</source><translation>确认并继续</translation></message>
<message><source>, %L1 hidden</source><translation>，已隐藏 %L1</translation></message>
<message><source>Confirmed as empty.</source><translation>已确认为空。</translation></message>
<message><source>No shapes yet.
Press %1 to draw one, or %2 if the image is empty.</source><translation>尚无形状。
按 %1 绘制；若图像为空，请按 %2。</translation></message>
<message><source>Skip</source><translation>跳过</translation></message>
<message><source>The model differs in one place.</source><translation>模型结果有 1 处不同。</translation></message>
<message><source>The model differs in %L1 places.</source><translation>模型结果有 %L1 处不同。</translation></message>
<message><source>Add “%1”?</source><translation>添加“%1”？</translation></message>
<message><source>Change “%1” to “%2”?</source><translation>将“%1”改为“%2”？</translation></message>
<message><source>Remove “%1”?</source><translation>删除“%1”？</translation></message>
<message><source>%L1 of %L2: </source><translation>%L1 / %L2：</translation></message>
<message><source>All changes are saved now.</source><translation>所有更改现已保存。</translation></message>
<message><source>Your latest changes are not saved. %1. They are held, and saved as soon as that is possible.</source><translation>最近的更改尚未保存。%1。更改已暂存，一旦可能就会保存。</translation></message>
<message><source>Save a copy…</source><translation>保存副本…</translation></message>
<message><source>Labels cannot be changed here. %1.</source><translation>无法在此处更改标注。%1。</translation></message>
<message><source>Try again</source><translation>重试</translation></message>
<message><source>The damaged file is kept as %1.</source><translation>损坏的文件已保留为 %1。</translation></message>
<message><source>%1. The file is left as it is. Put back a copy of it, or begin anew beside it.</source><translation>%1。该文件保持原样。请放回它的备份，或将它移开后重新开始。</translation></message>
<message><source>Set it aside</source><translation>将它移开</translation></message>
<message><source>Unsaved labels</source><translation>未保存的标注</translation></message>
<message><source>Your latest changes could not be saved.</source><translation>最近的更改无法保存。</translation></message>
<message><source>Save a copy of them in another place; it can be imported later as JSON Lines.</source><translation>请将副本保存到别处，之后可作为 JSON Lines 导入。</translation></message>
<message><source>Save a copy of the unsaved labels</source><translation>保存未保存标注的副本</translation></message>
<message><source>JSON Lines (*.jsonl)</source><translation>JSON Lines (*.jsonl)</translation></message>
<message><source>painting</source><translation>涂抹</translation></message>
<message><source>erasing</source><translation>擦除</translation></message>
<message><source>key points</source><translation>关键点</translation></message>
<message><source>Click to name the points of “%1”</source><translation>点击以命名“%1”的各点</translation></message>
<message><source>%1 of %2</source><translation>第 %1 个，共 %2 个</translation></message>
<message><source>Labels on the image</source><translation>图像上的标注</translation></message>
<message><source>linking</source><translation>链接</translation></message>
<message><source>Nothing found here</source><translation>此处未找到对象</translation></message>
<message><source>move</source><translation>移动</translation></message>
<message><source>resize</source><translation>调整大小</translation></message>
<message><source>visibility</source><translation>可见性</translation></message>
<message><source>removing a corner</source><translation>删除顶点</translation></message>
<message><source>&amp;Select and move</source><translation>选择和移动</translation></message>
<message><source>Double-click a shape to correct it. Every change is saved at once.</source><translation>双击形状即可修改。每次更改都会立即保存。</translation></message>
<message><source>Draw &amp;rectangles</source><translation>绘制矩形</translation></message>
<message><source>Drag out a rectangle, or click two corners.</source><translation>拖出一个矩形，或点击两个对角。</translation></message>
<message><source>Draw r&amp;otated boxes</source><translation>绘制旋转框</translation></message>
<message><source>Drag along the top of the text, then click at its bottom.</source><translation>沿文字上沿拖动，再点击其下沿。</translation></message>
<message><source>Draw &amp;quads</source><translation>绘制四边形</translation></message>
<message><source>Click the four corners.</source><translation>依次点击四个角。</translation></message>
<message><source>Draw &amp;polygons</source><translation>绘制多边形</translation></message>
<message><source>Click each corner; Enter or a double click closes the polygon.</source><translation>依次点击各个顶点；按 Enter 或双击闭合多边形。</translation></message>
<message><source>&amp;Click to outline</source><translation>点击生成轮廓(&amp;C)</translation></message>
<message><source>Click an object or drag a box. Shift+click excludes, C shows another outline, Enter keeps it.</source><translation>点击对象或拖出一个框。Shift+点击表示排除，C 显示另一个轮廓，Enter 保留。</translation></message>
<message><source>Paint masks with a &amp;brush</source><translation>用画笔涂抹掩码(&amp;B)</translation></message>
<message><source>Paints into the selected mask or polygon. Enter starts another object.</source><translation>在所选掩码或多边形上涂抹。按 Enter 开始另一个对象。</translation></message>
<message><source>&amp;Erase from masks</source><translation>擦除掩码(&amp;E)</translation></message>
<message><source>Erases from the selected object, or else from the one that you start on.</source><translation>从所选对象中擦除；未选择时，从起笔处的对象中擦除。</translation></message>
<message><source>Place &amp;key points</source><translation>放置关键点(&amp;K)</translation></message>
<message><source>Click each point, with Shift if it is hidden. C skips one, and Enter the rest.</source><translation>依次点击各点，被遮挡的点按住 Shift。C 跳过一个，Enter 跳过其余。</translation></message>
<message><source>&amp;Link questions to answers</source><translation>将问题链接到答案(&amp;L)</translation></message>
<message><source>Drag from a question to its answer, or click both. Doing it again removes the link.</source><translation>从问题拖到它的答案，或依次点击两者。再做一次即移除链接。</translation></message>
<message><source>Export</source><translation>导出</translation></message>
<message><source>To</source><translation>导出到</translation></message>
<message><source>Write every shape as its upright box</source><translation>将所有形状写为水平矩形</translation></message>
<message><source>Leave key points out, and keep the outlines</source><translation>略去关键点，保留轮廓</translation></message>
<message><source>Confirmed and edited</source><translation>已确认和已编辑</translation></message>
<message><source>Confirmed, edited and predicted</source><translation>已确认、已编辑和已预测</translation></message>
<message><source>% of the images</source><translation>% 的图像</translation></message>
<message><source>The characters in these labels</source><translation>这些标注中出现的字符</translation></message>
<message><source>The current model's, to train it further</source><translation>当前模型的字典，用于继续训练</translation></message>
<message><source> characters, as max_text_length</source><translation> 个字符，即 max_text_length</translation></message>
<message><source>For validation</source><translation>验证集</translation></message>
<message><source>Dictionary</source><translation>字典</translation></message>
<message><source>Longest line</source><translation>最长文本行</translation></message>
<message><source>Labels (*.%1)</source><translation>标注 (*.%1)</translation></message>
<message><source>Files that this export would replace or remove: %L1.
The first is </source><translation>此次导出将替换或删除 %L1 个文件。
第一个是 </translation></message>
<message><source>Overwrite</source><translation>覆盖</translation></message>
<message><source>Exported %1, and set %L2 aside for validation.</source><translation>已导出 %1，其中 %L2 张留作验证集。</translation></message>
<message><source>Import</source><translation>导入</translation></message>
<message><source>From</source><translation>来源</translation></message>
<message><source>Replace the labels of images that are edited or confirmed</source><translation>替换已编辑或已确认图像的标注</translation></message>
<message><source>Tell from the files</source><translation>根据文件判断</translation></message>
<message><source>0, as annotation tools write</source><translation>0（标注工具的写法）</translation></message>
<message><source>1, as trainers read</source><translation>1（训练程序的读法）</translation></message>
<message><source>Labels fit the upright image, as in most tools</source><translation>标注对应转正后的图像（多数工具）</translation></message>
<message><source>Labels fit the stored pixels, as in X-AnyLabeling</source><translation>标注对应存储的像素（X-AnyLabeling）</translation></message>
<message><source>First pixel</source><translation>起始像素</translation></message>
<message><source>Turned photos</source><translation>旋转的照片</translation></message>
<message><source>Labels (*.%1);;All files (*)</source><translation>标注 (*.%1);;所有文件 (*)</translation></message>
<message><source>Imported %1.</source><translation>已导入 %1。</translation></message>
<message><source>Cancel</source><translation>取消</translation></message>
<message><source>%1 labels</source><translation>%1标注</translation></message>
<message><source>Browse…</source><translation>浏览…</translation></message>
<message><source>Format</source><translation>格式</translation></message>
<message><source>Report</source><translation>报告</translation></message>
<message><source>Problems: %L1. What they name was left out.</source><translation>有 %L1 个问题，涉及的内容已跳过。</translation></message>
<message><source>%L1 of %L2 images could not be read.</source><translation>%L2 张图像中有 %L1 张无法读取。</translation></message>
<message><source>Show the next one</source><translation>显示下一张</translation></message>
<message><source>Toolbar</source><translation>工具栏</translation></message>
<message><source>The memory is the most that the networks held at once, without the image and the window.
Click to see where it and the time went.</source><translation>内存是网络同时占用的最大值，不含图像和窗口。
点击查看内存和时间的去向。</translation></message>
<message><source>Earlier, %1 on %2</source><translation>此前的结果：%2，用时 %1</translation></message>
<message><source>%1 on %2, %3 of weights and tensors</source><translation>%2 上用时 %1，权重和张量 %3</translation></message>
<message><source>, one of %1 pages in flight</source><translation>，为同时处理的 %1 页之一</translation></message>
<message><source>%1 × %2 px</source><translation>%1 × %2 像素</translation></message>
<message><source>&amp;Clear the list</source><translation>清空列表</translation></message>
<message><source>Copied %1</source><translation>已复制 %1</translation></message>
<message><source>Nothing was copied. %1</source><translation>未复制任何内容。%1</translation></message>
<message><source>Copied the selected words</source><translation>已复制所选文字</translation></message>
<message><source>The download failed: %1. Try again later, or use a folder with the model's files.</source><translation>下载失败：%1。请稍后重试，或使用含有模型文件的文件夹。</translation></message>
<message><source>Connecting</source><translation>正在连接</translation></message>
<message><source>Removing</source><translation>正在删除</translation></message>
<message><source>Not downloaded</source><translation>未下载</translation></message>
<message><source>Partly downloaded</source><translation>已部分下载</translation></message>
<message><source>Downloaded</source><translation>已下载</translation></message>
<message><source>Installed with the system</source><translation>随系统安装</translation></message>
<message><source>Download</source><translation>下载</translation></message>
<message><source>Resume</source><translation>继续</translation></message>
<message><source>Choose a model's files</source><translation>选择模型文件</translation></message>
<message><source>Choose a model's folder</source><translation>选择模型文件夹</translation></message>
<message><source>A list of names or characters needs its model. Drop them together.</source><translation>类别列表或字符表需要对应的模型，请一起拖入。</translation></message>
<message><source>Reading with %1, because the more accurate %2 could not be downloaded.</source><translation>正在使用 %1，因为无法下载更准确的 %2。</translation></message>
<message><source>Get %1</source><translation>获取 %1</translation></message>
<message><source>%1 changed on disk, and was loaded again.</source><translation>%1 在磁盘上已更改，已重新加载。</translation></message>
<message><source>%1 is only a recogniser, so it reads single lines and plain pages.</source><translation>%1 只是识别模型，因此只能识别单行文字和简单页面。</translation></message>
<message><source>Pair with a detector</source><translation>与检测模型组合</translation></message>
<message><source>%1 is ready: %2. Open an image to try it.</source><translation>%1 已就绪：%2。打开一张图像试试。</translation></message>
<message><source>Use only its own files</source><translation>仅使用模型自带的文件</translation></message>
<message><source>Edit the pairing</source><translation>编辑组合</translation></message>
<message><source>Models</source><translation>模型</translation></message>
<message><source>Blocks and tables</source><translation>区块和表格</translation></message>
<message><source>%1. Recommended.</source><translation>%1。推荐。</translation></message>
<message><source>%1. Not tested with these files.</source><translation>%1。尚未用这些文件测试。</translation></message>
<message><source>Downloads come from Hugging Face or GitHub, and are kept in %1. For more Tesseract languages, install their system packages and restart Glyphscope.</source><translation>模型从 Hugging Face 或 GitHub 下载，保存在 %1。如需更多 Tesseract 语言，请安装相应的系统软件包并重启 Glyphscope。</translation></message>
<message><source>Use a folder…</source><translation>使用文件夹…</translation></message>
<message><source>The model that reads text, finds objects or classifies</source><translation>用于识别文字、检测物体或分类的模型</translation></message>
<message><source>Your models</source><translation>我的模型</translation></message>
<message><source>Automatic</source><translation>自动</translation></message>
<message><source>Others</source><translation>其他</translation></message>
<message><source>Automatic: %1</source><translation>自动：%1</translation></message>
<message><source>Set up this model</source><translation>配置此模型</translation></message>
<message><source>The model's files do not tell everything. Change what is wrong until the preview looks right. Your answers are remembered, and stay in Settings.</source><translation>模型文件未包含全部信息。请调整设置，直到预览正确。您的选择会被记住，并可在“设置”中修改。</translation></message>
<message><source>Done</source><translation>完成</translation></message>
<message><source>Name</source><translation>名称</translation></message>
<message><source>Such as Invoices</source><translation>例如“发票”</translation></message>
<message><source>Pair text stages</source><translation>组合文字模型</translation></message>
<message><source>Each stage can come from a catalogue model or from your own file or folder, in any format.</source><translation>每个阶段都可以来自模型库，或来自您自己任意格式的文件或文件夹。</translation></message>
<message><source>Detector</source><translation>检测模型</translation></message>
<message><source>None: plain pages and single lines only</source><translation>无：仅限简单页面和单行文字</translation></message>
<message><source>Orientation</source><translation>方向分类</translation></message>
<message><source>Recogniser</source><translation>识别模型</translation></message>
<message><source>The recogniser's own</source><translation>识别模型自带的</translation></message>
<message><source>Save and use</source><translation>保存并使用</translation></message>
<message><source>Replace and use</source><translation>替换并使用</translation></message>
<message><source>A pairing needs a name and a recogniser.</source><translation>组合需要名称和识别模型。</translation></message>
<message><source>A model or a file has this name already.</source><translation>已有同名的模型或文件。</translation></message>
<message><source>A text file with one name per line</source><translation>每行一个名称的文本文件</translation></message>
<message><source>Class names</source><translation>类别名称</translation></message>
<message><source>The model was exported with this size.</source><translation>模型导出时已固定此尺寸。</translation></message>
<message><source>Choose a list…</source><translation>选择列表…</translation></message>
<message><source>%L1 names…</source><translation>%L1 个名称…</translation></message>
<message><source>Choose the class names</source><translation>选择类别名称</translation></message>
<message><source>Lists of names (*.txt *.names *.data);;All files (*)</source><translation>名称列表 (*.txt *.names *.data);;所有文件 (*)</translation></message>
<message><source>Installed</source><translation>已安装的</translation></message>
<message><source>With my terms…</source><translation>加上我的术语…</translation></message>
<message><source>Doubtful words are compared with the installed word lists, and with a file of your own terms.</source><translation>存疑的词会与已安装的词表以及您自己的术语文件比对。</translation></message>
<message><source>Word lists</source><translation>词表</translation></message>
<message><source>Any</source><translation>不限</translation></message>
<message><source>The only characters that may be read, such as 0123456789 for a meter.</source><translation>只允许识别出这些字符，例如仪表读数用 0123456789。</translation></message>
<message><source>Characters</source><translation>字符</translation></message>
<message><source>Choose a file of your terms</source><translation>选择术语文件</translation></message>
<message><source>Go back to the model's own settings</source><translation>恢复模型自带的设置</translation></message>
<message><source>Hide the settings</source><translation>隐藏设置</translation></message>
<message><source>Settings</source><translation>设置</translation></message>
<message><source>They appear once the model is loaded.</source><translation>模型加载后显示。</translation></message>
<message><source>For this %1</source><translation>适用于此%1</translation></message>
<message><source>Scratch of %1</source><translation>%1 的临时空间</translation></message>
<message><source>The network's input</source><translation>网络的输入</translation></message>
<message><source>The shapes of all steps</source><translation>所有步骤的形状</translation></message>
<message><source>Memory by step</source><translation>各步骤的内存</translation></message>
<message><source>Live bytes over %1 steps: the peak is %2, at step %3</source><translation>%1 个步骤的内存占用：峰值 %2，位于第 %3 步</translation></message>
<message><source>Where and how long each tensor lies in the arena of %1</source><translation>各张量在 %1 的内存池中的位置和存续时间</translation></message>
<message><source>%1 at offset %L2, steps %3 to %4</source><translation>%1，偏移 %L2，第 %3 至 %4 步</translation></message>
<message><source>%1 alive at step %2</source><translation>第 %2 步占用 %1</translation></message>
<message><source>This layer has no step of its own, so it writes no tensor.</source><translation>此层没有独立的步骤，因此不写出张量。</translation></message>
<message><source>Input of the %1</source><translation>%1 的输入</translation></message>
<message><source>min %1 · max %2 · %3 NaN</source><translation>最小 %1 · 最大 %2 · %3 个 NaN</translation></message>
<message><source>It is no map of the image.</source><translation>它不是图像的特征图。</translation></message>
<message><source>Its channels as red, green and blue</source><translation>各通道显示为红、绿、蓝</translation></message>
<message><source>Mean magnitude of %1 channels</source><translation>%1 个通道的平均幅值</translation></message>
<message><source>Channel %1 of %2</source><translation>通道 %1 / %2</translation></message>
<message><source>only on %1</source><translation>仅在 %1 上</translation></message>
<message><source>moved</source><translation>位置不同</translation></message>
<message><source>Convolution</source><translation>卷积</translation></message>
<message><source>Product or LSTM</source><translation>矩阵乘法或 LSTM</translation></message>
<message><source>Other operator</source><translation>其他算子</translation></message>
<message><source>On a slower backend</source><translation>在较慢的后端上</translation></message>
<message><source>Transfer</source><translation>传输</translation></message>
<message><source>Change of layout</source><translation>布局转换</translation></message>
<message><source>Compare</source><translation>比较</translation></message>
<message><source>Operators on both</source><translation>两侧的算子</translation></message>
<message><source>Results that differ</source><translation>不同的结果</translation></message>
<message><source>Compare with</source><translation>比较对象</translation></message>
<message><source>The other backend</source><translation>另一个后端</translation></message>
<message><source>What is listed</source><translation>列出的内容</translation></message>
<message><source>f16 on %1</source><translation>%1，f16</translation></message>
<message><source>%1 on the CPU</source><translation>CPU，%1</translation></message>
<message><source>Run this image on a second backend or precision, to see which is faster and where their results part.</source><translation>用另一个后端或精度处理此图像，查看哪个更快，以及结果从何处开始不同。</translation></message>
<message><source>The results are the same.</source><translation>结果相同。</translation></message>
<message><source>Results that differ, marked on the image: %1</source><translation>不同的结果（已在图像上标出）：%1</translation></message>
<message><source>Fuse layers on %1</source><translation>在 %1 上融合各层</translation></message>
<message><source>Move %1 to the CPU</source><translation>将 %1 移到 CPU</translation></message>
<message><source>Move %1 to the reference</source><translation>将 %1 移到参考实现</translation></message>
<message><source>Move %1 back</source><translation>将 %1 移回</translation></message>
<message><source>Graph</source><translation>计算图</translation></message>
<message><source>The whole network, with its slow parts standing out. Click to go there.</source><translation>整个网络，较慢的部分已突出显示。点击可跳转。</translation></message>
<message><source>This job</source><translation>本次任务</translation></message>
<message><source>Peak</source><translation>峰值</translation></message>
<message><source>Weights</source><translation>权重</translation></message>
<message><source>Packed weights</source><translation>已打包的权重</translation></message>
<message><source>Arenas at most</source><translation>内存池峰值</translation></message>
<message><source>Largest scratch</source><translation>最大临时空间</translation></message>
<message><source>Kept in reserve</source><translation>预留</translation></message>
<message><source>Whole process</source><translation>整个进程</translation></message>
<message><source>Alive at the peak</source><translation>峰值时存活</translation></message>
<message><source>Alive at step %1</source><translation>第 %1 步时存活</translation></message>
<message><source>Size</source><translation>大小</translation></message>
<message><source>Memory</source><translation>内存</translation></message>
<message><source>Arena</source><translation>内存池</translation></message>
<message><source>Live tensors</source><translation>存活的张量</translation></message>
<message><source>Memory by device</source><translation>各设备的内存</translation></message>
<message><source>Go to the peak</source><translation>转到峰值</translation></message>
<message><source>%1, on %2: %3</source><translation>%1，位于 %2：%3</translation></message>
<message><source>the host</source><translation>主机</translation></message>
<message><source>Passes, and the nodes they removed</source><translation>优化步骤及其移除的节点数</translation></message>
<message><source>Layer</source><translation>层</translation></message>
<message><source>Type</source><translation>类型</translation></message>
<message><source>ms</source><translation>毫秒</translation></message>
<message><source>Output</source><translation>输出</translation></message>
<message><source>Parameters</source><translation>参数量</translation></message>
<message><source>MFLOP</source><translation>MFLOP</translation></message>
<message><source>Fused into</source><translation>融合到</translation></message>
<message><source>fused</source><translation>已融合</translation></message>
<message><source>Fused into %1</source><translation>已融合到 %1</translation></message>
<message><source>Network</source><translation>网络</translation></message>
<message><source>Form</source><translation>形式</translation></message>
<message><source>As optimised</source><translation>优化后</translation></message>
<message><source>As imported</source><translation>导入时</translation></message>
<message><source>Layers</source><translation>层</translation></message>
<message><source>Passes</source><translation>优化步骤</translation></message>
<message><source>As optimised: %1 nodes</source><translation>优化后：%1 个节点</translation></message>
<message><source>As imported: %1 nodes</source><translation>导入时：%1 个节点</translation></message>
<message><source>Operators</source><translation>算子</translation></message>
<message><source>Filter</source><translation>筛选</translation></message>
<message><source>Grouping</source><translation>分组</translation></message>
<message><source>Not grouped</source><translation>不分组</translation></message>
<message><source>By type</source><translation>按类型</translation></message>
<message><source>By network</source><translation>按网络</translation></message>
<message><source>%1 on %2</source><translation>%1，位于 %2</translation></message>
<message><source>fell back because %1</source><translation>已回退，原因：%1</translation></message>
<message><source>fused from %1</source><translation>由 %1 融合而成</translation></message>
<message><source>%1 operators</source><translation>%1 个算子</translation></message>
<message><source>&amp;Trace for Perfetto…</source><translation>Perfetto 跟踪文件…</translation></message>
<message><source>Chrome trace (*.json)</source><translation>Chrome 跟踪文件 (*.json)</translation></message>
<message><source>&amp;Operators as CSV…</source><translation>算子表 (CSV)…</translation></message>
<message><source>Close the profile</source><translation>关闭性能分析</translation></message>
<message><source>The profile was not saved. %1</source><translation>性能分析未保存。%1</translation></message>
<message><source>Run this image again</source><translation>重新处理此图像</translation></message>
<message><source>Only the latest results keep their profile.</source><translation>只有最近的结果保留性能分析。</translation></message>
<message><source>The profile appears once this image has a result.</source><translation>此图像有结果后即可查看性能分析。</translation></message>
<message><source>Benchmark</source><translation>基准测试</translation></message>
<message><source>Runs this image again and again, and shows the median and the spread</source><translation>反复处理此图像，显示中位数和波动范围</translation></message>
<message><source>Runs</source><translation>次数</translation></message>
<message><source>%1 runs</source><translation>%1 次</translation></message>
<message><source>Shown on the image</source><translation>图像上显示的内容</translation></message>
<message><source>Show the results</source><translation>显示结果</translation></message>
<message><source>Show the network's input</source><translation>显示网络的输入</translation></message>
<message><source>Show the operator's output</source><translation>显示算子的输出</translation></message>
<message><source>Channel</source><translation>通道</translation></message>
<message><source>Channel </source><translation>通道 </translation></message>
<message><source>All channels</source><translation>所有通道</translation></message>
<message><source>Type a number, or use the wheel or the arrow keys</source><translation>输入数字，或使用滚轮、方向键</translation></message>
<message><source>Fetching the tensor</source><translation>正在获取张量</translation></message>
<message><source>Select an operator to see its output.</source><translation>选择一个算子以查看其输出。</translation></message>
<message><source>Benchmarking</source><translation>正在进行基准测试</translation></message>
<message><source>Comparing</source><translation>正在比较</translation></message>
<message><source>Time by stage</source><translation>各阶段耗时</translation></message>
<message><source>Stages</source><translation>阶段</translation></message>
<message><source>Thread %1</source><translation>线程 %1</translation></message>
<message><source>  steps</source><translation>  步骤</translation></message>
<message><source>Timeline</source><translation>时间线</translation></message>
<message><source>%1, from %2</source><translation>%1，始于 %2</translation></message>
<message><source>Steps</source><translation>步骤</translation></message>
<message><source>Show the whole job</source><translation>显示整个任务</translation></message>
<message><source>The wheel zooms, dragging pans, and a click selects.</source><translation>滚轮缩放，拖动平移，点击选择。</translation></message>
<message><source>Only the validation images</source><translation>仅验证集图像</translation></message>
<message><source>Worst first</source><translation>最差的在前</translation></message>
<message><source>Measure this model</source><translation>测量此模型</translation></message>
<message><source>In each precision</source><translation>按各精度测量</translation></message>
<message><source>Model quality</source><translation>模型质量</translation></message>
<message><source>Threshold</source><translation>阈值</translation></message>
<message><source>Against the confirmed images, in percent</source><translation>对照已确认的图像（百分比）</translation></message>
<message><source>Measuring…</source><translation>正在评估…</translation></message>
<message><source>Measuring</source><translation>正在测量</translation></message>
<message><source>There is nothing to measure against yet. Confirm some images.</source><translation>还没有可对照的内容。请先确认一些图像。</translation></message>
<message><source>No model has run on the confirmed images. Choose Measure this model.</source><translation>还没有模型在已确认的图像上运行过。请选择“测量此模型”。</translation></message>
<message><source>mAP is COCO's. Precision, recall and F1 hold at the threshold, for boxes that overlap by half.</source><translation>mAP 按 COCO 的定义计算。精确率、召回率和 F1 取自该阈值，框重叠一半即算匹配。</translation></message>
<message><source>Stored results end at a score of 5%, which lowers mAP; measuring goes down to 0.1%.</source><translation>已存储的结果只到 5% 的得分，会使 mAP 偏低；测量则低至 0.1%。</translation></message>
<message><source>Classes that the model lacks, such as “%1”: %2. The class manager can map its own to them.</source><translation>模型没有的类别（如“%1”）：%2。可在类别管理器中把模型的类别映射过去。</translation></message>
<message><source>To compare another model, choose it in the window and measure again.</source><translation>要比较其他模型，请在窗口中选择它并再次测量。</translation></message>
<message><source>JSON, with the curve and the faults (*.json)</source><translation>JSON，含曲线和错误 (*.json)</translation></message>
<message><source>The figures were not saved. %1</source><translation>数据未保存。%1</translation></message>
<message><source>Threshold curve</source><translation>阈值曲线</translation></message>
<message><source>Lowest score that is kept</source><translation>保留的最低得分</translation></message>
<message><source>Precision</source><translation>精确率</translation></message>
<message><source>Recall</source><translation>召回率</translation></message>
<message><source>F1, which is best at %1</source><translation>F1，在 %1 处最佳</translation></message>
<message><source>At %1: %L2 found, %L3 missed, %L4 not there</source><translation>在 %1 处：找到 %L2，漏检 %L3，误检 %L4</translation></message>
<message><source>Lowest score</source><translation>最低得分</translation></message>
<message><source>Classes shown</source><translation>显示的类别</translation></message>
<message><source>Hide or show: %1</source><translation>隐藏或显示：%1</translation></message>
<message><source>Text</source><translation>文字</translation></message>
<message><source>%1 in this image's labels.</source><translation>此图像的标注中有 %1。</translation></message>
<message><source>%1.
Choose %2 to start.</source><translation>%1。
点击“%2”开始。</translation></message>
<message><source>This image cannot be opened.</source><translation>无法打开此图像。</translation></message>
<message><source>%1 found in this image.</source><translation>此图像中%1。</translation></message>
<message><source>Nothing passes the filter. Lower the score, or show more classes.</source><translation>没有符合筛选条件的结果。请降低得分，或显示更多类别。</translation></message>
<message><source>The saved file has nothing for the images that have no result: %L1 of %L2.</source><translation>保存的文件不含尚无结果的图像：%L1 / %L2。</translation></message>
<message><source>Further warnings, which show beside their images: %L1.</source><translation>其余警告显示在各自的图像旁：%L1。</translation></message>
<message><source>The images for %1 were closed before they were read.</source><translation>%1 所需的图像在识别前已被关闭。</translation></message>
<message><source>Save results</source><translation>保存结果</translation></message>
<message><source>%L1 of the %L2 images have no result yet.</source><translation>%L2 张图像中有 %L1 张还没有结果。</translation></message>
<message><source>%1 and save</source><translation>%1并保存</translation></message>
<message><source>Save without them</source><translation>不含它们，直接保存</translation></message>
<message><source>The run was stopped before %1 had all its images.</source><translation>运行在 %1 所需的图像全部完成前已停止。</translation></message>
<message><source>Saving</source><translation>正在保存</translation></message>
<message><source>The results were not saved. %1</source><translation>结果未保存。%1</translation></message>
<message><source>Saving %1 was stopped.</source><translation>已停止保存 %1。</translation></message>
<message><source>The window closes once %1 is saved.</source><translation>%1 保存完毕后窗口将关闭。</translation></message>
<message><source>Starting the backend</source><translation>正在启动后端</translation></message>
<message><source>The zones of %1</source><translation>%1 的区域</translation></message>
<message><source>Confirmed empty</source><translation>已确认为空</translation></message>
<message><source>Cannot be read</source><translation>无法读取</translation></message>
<message><source>there are no images in this folder</source><translation>此文件夹中没有图像</translation></message>
<message><source>Loading the model for outlines</source><translation>正在加载轮廓模型</translation></message>
<message><source>%1: it finds its own objects, and takes no clicks; choose it in the toolbar</source><translation>%1：它自行查找对象，不接受点击；请在工具栏中选择它</translation></message>
<message><source>Preparing the image for outlines</source><translation>正在为生成轮廓准备图像</translation></message>
<message><source>%1. Outlines are now made on the CPU.</source><translation>%1。现在改用 CPU 生成轮廓。</translation></message>
<message><source>Paused at %L1 of %L2</source><translation>已暂停于 %L1 / %L2</translation></message>
<message><source>Preparing the next image</source><translation>正在准备下一张图像</translation></message>
<message><source>%1 %L2 of %L3</source><translation>%1 %L2 / %L3</translation></message>
<message><source>Confidence: %1</source><translation>置信度：%1</translation></message>
<message><source>Looking for images</source><translation>正在查找图像</translation></message>
<message><source>Opening the image</source><translation>正在打开图像</translation></message>
<message><source>Opening the labels</source><translation>正在打开标注</translation></message>
<message><source>Find in all pages</source><translation>在所有页面中查找</translation></message>
<message><source>Replace with</source><translation>替换为</translation></message>
<message><source>Case</source><translation>大小写</translation></message>
<message><source>Words</source><translation>全词</translation></message>
<message><source>Expression</source><translation>正则表达式</translation></message>
<message><source>Capitals must match</source><translation>区分大小写</translation></message>
<message><source>Whole words only</source><translation>只匹配完整的词</translation></message>
<message><source>A regular expression. In the replacement, \1 stands for its first group.</source><translation>正则表达式。在替换文本中，\1 表示第一个分组。</translation></message>
<message><source>Hits</source><translation>匹配项</translation></message>
<message><source>1 hit</source><translation>1 处匹配</translation></message>
<message><source>%L1 hits on 1 page</source><translation>1 页中有 %L1 处匹配</translation></message>
<message><source>%L1 hits on %L2 pages</source><translation>%L2 页中有 %L1 处匹配</translation></message>
<message><source>Searching…</source><translation>正在查找…</translation></message>
<message><source>No hits</source><translation>没有匹配项</translation></message>
<message><source>, of which the first %L1 are listed</source><translation>，列出前 %L1 处</translation></message>
<message><source>Replace</source><translation>替换</translation></message>
<message><source>Delete %L1</source><translation>删除 %L1 处</translation></message>
<message><source>Replace %L1</source><translation>替换 %L1 处</translation></message>
<message><source>Replaced: %L1. Pages changed: %L2.</source><translation>已替换：%L1。更改的页面：%L2。</translation></message>
<message><source>Left as they were, on pages that are labelled with objects or have changed: %L1.</source><translation>因页面标注的是物体或已有变动而保持原样：%L1。</translation></message>
<message><source>Pages that are not read yet: %L1.</source><translation>尚未识别的页面：%L1。</translation></message>
<message><source>The search stopped after %L1 hits. Make it narrower.</source><translation>查找在 %L1 处匹配后停止。请缩小范围。</translation></message>
<message><source>replacing</source><translation>替换</translation></message>
<message><source>Text of the page</source><translation>页面的文字</translation></message>
<message><source>Lines</source><translation>文本行</translation></message>
<message><source>Paragraphs</source><translation>段落</translation></message>
<message><source>Find</source><translation>查找</translation></message>
<message><source>Document</source><translation>文档</translation></message>
<message><source>Undo</source><translation>撤销</translation></message>
<message><source>%1, with upright pages</source><translation>%1，页面摆正</translation></message>
<message><source>these results cannot be written as .%1. Choose one of %2</source><translation>这些结果无法写成 .%1。请从 %2 中选择</translation></message>
<message><source>Images and PDFs</source><translation>图像和 PDF</translation></message>
<message><source>All files (*)</source><translation>所有文件 (*)</translation></message>
<message><source>Open a folder of images</source><translation>打开图像文件夹</translation></message>
<message><source>Dismiss</source><translation>关闭提示</translation></message>
<message><source>Downloading the model: %1 of %2</source><translation>正在下载模型：%1 / %2</translation></message>
<message><source>Pause</source><translation>暂停</translation></message>
<message><source>More</source><translation>更多</translation></message>
<message><source>the file has %1 bytes, and the limit is %2</source><translation>文件有 %1 字节，上限为 %2</translation></message>
<message><source>cannot be read: %1</source><translation>无法读取：%1</translation></message>
<message><source>the file is empty</source><translation>文件为空</translation></message>
<message><source>this is a Git LFS pointer, not the model; fetch it with 'git lfs pull'</source><translation>这是 Git LFS 指针而不是模型；请用“git lfs pull”获取</translation></message>
<message><source>this is a web page, not the model; download it again by its raw or download link</source><translation>这是网页而不是模型；请通过原始文件或下载链接重新下载</translation></message>
<message><source>this is an archive, not the model; unpack it first</source><translation>这是压缩包而不是模型；请先解压</translation></message>
<message><source>its data lies outside the model's folder: %1</source><translation>其数据位于模型文件夹之外：%1</translation></message>
<message><source>the data ends early, so the file is cut short or damaged</source><translation>数据提前结束，文件不完整或已损坏</translation></message>
<message><source>its JSON nests more than %1 levels deep</source><translation>其 JSON 嵌套超过 %1 层</translation></message>
<message><source>a fraction</source><translation>小数</translation></message>
<message><source>expected a whole number, found %1</source><translation>应为整数，实际为 %1</translation></message>
<message><source>expected a list of numbers, found %1</source><translation>应为数字列表，实际为 %1</translation></message>
<message><source>this is not %1, or it is damaged: %2</source><translation>这不是 %1，或者已损坏：%2</translation></message>
<message><source>line %1 is not UTF-8 text; save the file as UTF-8</source><translation>第 %1 行不是 UTF-8 文本；请将文件另存为 UTF-8</translation></message>
<message><source>line %1 is not a result, so the run cannot go on in this file</source><translation>第 %1 行不是结果，因此无法在此文件中继续</translation></message>
<message><source>its results come from '%1' with the model %2; go on with that, or start anew</source><translation>其中的结果来自“%1”和模型 %2；请用它们继续，或重新开始</translation></message>
<message><source>its results come from other settings, another region or other files of the model; go on with those, or start anew</source><translation>其中的结果来自其他设置、其他区域或模型的其他文件；请沿用它们，或重新开始</translation></message>
<message><source>%1 s left</source><translation>剩余 %1 秒</translation></message>
<message><source>%1 min left</source><translation>剩余 %1 分钟</translation></message>
<message><source>%1 h %2 min left</source><translation>剩余 %1 小时 %2 分钟</translation></message>
<message><source>it cannot be created</source><translation>无法创建</translation></message>
<message><source>no table was found, so the workbook is empty</source><translation>未找到表格，因此工作簿为空</translation></message>
<message><source>a workbook holds the tables only; the text around them is left out</source><translation>工作簿只包含表格，其周围的文字已略去</translation></message>
<message><source>Table %1</source><translation>表 %1</translation></message>
<message><source>this folder cannot be created</source><translation>无法创建此文件夹</translation></message>
<message><source>%1: the form's printed words were not found on it, so its row is empty</source><translation>%1：未找到表单的印刷文字，因此该行为空</translation></message>
<message><source>%1: please check %2</source><translation>%1：请核对 %2</translation></message>
<message><source>Text, line by line</source><translation>文本，逐行</translation></message>
<message><source>Text in paragraphs</source><translation>文本，按段落</translation></message>
<message><source>Text with its layout</source><translation>文本，保留版面</translation></message>
<message><source>Word document</source><translation>Word 文档</translation></message>
<message><source>Excel workbook of the tables</source><translation>包含各表格的 Excel 工作簿</translation></message>
<message><source>Web page</source><translation>网页</translation></message>
<message><source>Searchable PDF</source><translation>可搜索的 PDF</translation></message>
<message><source>Table for a spreadsheet</source><translation>电子表格</translation></message>
<message><source>JSON Lines with boxes and scores</source><translation>含边框和得分的 JSON Lines</translation></message>
<message><source>Image with its boxes</source><translation>带边框的图像</translation></message>
<message><source>there is no format '%1'</source><translation>没有“%1”这种格式</translation></message>
<message><source>a folder's labels are kept in such a file, so it will not be written</source><translation>文件夹的标注保存在这种文件中，因此不会写入</translation></message>
<message><source>this is an input or another program's PDF, and will not be overwritten</source><translation>这是输入文件或其他程序的 PDF，不会被覆盖</translation></message>
<message><source>this is an image, and will not be overwritten</source><translation>这是图像，不会被覆盖</translation></message>
<message><source>the file has changed or gone since it was read; read it again</source><translation>文件在读取后已改变或消失；请重新读取</translation></message>
<message><source>no page could be read, so no PDF was written</source><translation>没有可读取的页面，因此未写入 PDF</translation></message>
<message><source>%1: its digital signature is not valid in the searchable copy, so keep the original</source><translation>%1：其数字签名在可搜索副本中无效，请保留原件</translation></message>
<message><source>the model is unsure</source><translation>模型没有把握</translation></message>
<message><source>nothing was read</source><translation>未识别到内容</translation></message>
<message><source>the text reaches out of the zone</source><translation>文字超出了区域</translation></message>
<message><source>the printed words are not where the form has them</source><translation>印刷文字的位置与表单不符</translation></message>
<message><source>the page is not this form</source><translation>此页不是该表单</translation></message>
<message><source>the zone '%1' lies outside the form, which has %2 x %3 pixels</source><translation>区域“%1”在表单之外，表单为 %2 x %3 像素</translation></message>
<message><source>its box must be four numbers: left, top, right and bottom</source><translation>其 box 必须是四个数：左、上、右、下</translation></message>
<message><source>'exclude' must be true or false</source><translation>“exclude”必须是 true 或 false</translation></message>
<message><source>its points must be four pairs of numbers</source><translation>其 points 必须是四对数</translation></message>
<message><source>there are more than %1 zones</source><translation>区域超过 %1 个</translation></message>
<message><source>a field has no name</source><translation>有字段没有名称</translation></message>
<message><source>the table would have two columns named '%1'</source><translation>表格会有两列名为“%1”</translation></message>
<message><source>it needs the 'image' that was drawn on, and a list of 'zones'</source><translation>需要绘制时所用的“image”和“zones”列表</translation></message>
<message><source>its 'page' must be a number from 1</source><translation>其“page”必须是从 1 起的数</translation></message>
<message><source>zone %1</source><translation>区域 %1</translation></message>
<message><source>it is not JSON in UTF-8: %1, at byte %2</source><translation>不是 UTF-8 编码的 JSON：%1，位于第 %2 字节</translation></message>
<message><source>it would make a constant of shape %1, and the limit is %2 elements</source><translation>将生成形状为 %1 的常量，而上限为 %2 个元素</translation></message>
<message><source>input '%1' declares no shape</source><translation>输入“%1”未声明形状</translation></message>
<message><source>a condition or a number of rounds must be one value, not %1</source><translation>条件或循环次数必须是单个值，而不是 %1</translation></message>
<message><source>the values that it collects differ in shape from round to round</source><translation>它收集的值在各轮中的形状不同</translation></message>
<message><source>the loop is endless or too long: it was stopped in round %1</source><translation>循环无穷或过长：已在第 %1 轮停止</translation></message>
<message><source>the input must have 4 dimensions</source><translation>输入必须是 4 维</translation></message>
<message><source>a kernel size, stride, dilation or padding is out of range</source><translation>卷积核大小、步长、膨胀率或填充超出范围</translation></message>
<message><source>the input is smaller than the window</source><translation>输入小于窗口</translation></message>
<message><source>the output padding is out of range</source><translation>输出填充超出范围</translation></message>
<message><source>found %1 values for %2 axes</source><translation>%2 个轴却有 %1 个值</translation></message>
<message><source>an operand has too few dimensions</source><translation>某个操作数的维数太少</translation></message>
<message><source>the inner dimensions differ</source><translation>内维不一致</translation></message>
<message><source>queries, keys, values and a bias need 2 dimensions or more</source><translation>查询、键、值和偏置至少需要 2 个维度</translation></message>
<message><source>the queries, keys and values do not fit each other and %1 heads</source><translation>查询、键和值彼此不匹配，或与 %1 个头不匹配</translation></message>
<message><source>the terms do not fit the scores</source><translation>附加项与分数不匹配</translation></message>
<message><source>the equation needs one term for each input</source><translation>等式中每个输入都需要一项</translation></message>
<message><source>a term of the equation does not fit its input's rank</source><translation>等式中有一项与其输入的维数不符</translation></message>
<message><source>each letter of the equation's result must come from a term, and only once</source><translation>等式结果中的每个字母都必须来自某一项，且只能出现一次</translation></message>
<message><source>starts, ends and steps differ in length</source><translation>starts、ends 和 steps 的长度不一致</translation></message>
<message><source>a step is zero</source><translation>步长为零</translation></message>
<message><source>either scales or sizes must be given</source><translation>必须给出 scales 或 sizes 之一</translation></message>
<message><source>scales or sizes must cover every axis</source><translation>scales 或 sizes 必须覆盖每个轴</translation></message>
<message><source>the input is empty</source><translation>输入为空</translation></message>
<message><source>a scale or size is out of range</source><translation>缩放比例或尺寸超出范围</translation></message>
<message><source>index %1 is outside an axis of size %2</source><translation>索引 %1 超出了大小为 %2 的轴</translation></message>
<message><source>two pads are needed for each axis</source><translation>每个轴需要两个填充值</translation></message>
<message><source>a pad is out of range</source><translation>填充值超出范围</translation></message>
<message><source>the order must name each of the %1 axes once</source><translation>顺序必须恰好列出 %1 个轴各一次</translation></message>
<message><source>shape %1 has a negative dimension</source><translation>形状 %1 含有负的维度</translation></message>
<message><source>a tensor of shape %1 is past the limit of %2 elements</source><translation>形状为 %1 的张量超过了 %2 个元素的上限</translation></message>
<message><source>axis %1 does not exist in %2 dimensions</source><translation>%2 维张量中不存在轴 %1</translation></message>
<message><source>shapes %1 and %2 do not broadcast</source><translation>形状 %1 和 %2 无法广播</translation></message>
<message><source>input %1 is missing</source><translation>缺少输入 %1</translation></message>
<message><source>input %1 must be %2</source><translation>输入 %1 必须是 %2</translation></message>
<message><source>input %1 must have shape %2</source><translation>输入 %1 的形状必须是 %2</translation></message>
<message><source>input %1 makes the output's shape depend on the data</source><translation>输入 %1 使输出形状取决于数据</translation></message>
<message><source>the weights must have 4 dimensions, none of them 0</source><translation>权重必须是 4 维，且各维不为 0</translation></message>
<message><source>the weights do not divide into %1 groups</source><translation>权重无法分成 %1 组</translation></message>
<message><source>the weights expect %1 channels</source><translation>权重需要 %1 个通道</translation></message>
<message><source>the weights do not fit the input</source><translation>权重与输入不匹配</translation></message>
<message><source>the inputs may not be %1</source><translation>输入不能是 %1</translation></message>
<message><source>one scale and one shift are needed for each channel</source><translation>每个通道需要一个缩放值和一个偏移值</translation></message>
<message><source>input %1 is larger than the data</source><translation>输入 %1 大于数据</translation></message>
<message><source>input %1 must be one value</source><translation>输入 %1 必须是单个值</translation></message>
<message><source>the axis is empty</source><translation>该轴为空</translation></message>
<message><source>there are no classes</source><translation>没有类别</translation></message>
<message><source>one flag is needed for each class</source><translation>每个类别都需要一个标志</translation></message>
<message><source>it ranks too many classes, or its blank is no class</source><translation>排序的类别过多，或其空白符不是一个类别</translation></message>
<message><source>k must be one number from 0 to %1</source><translation>k 必须是 0 到 %1 之间的一个数</translation></message>
<message><source>the boxes do not fit the scores</source><translation>边框与得分不匹配</translation></message>
<message><source>the number of boxes to keep must be one value</source><translation>保留的边框数必须是单个值</translation></message>
<message><source>the grid must hold a pair of coordinates for each output pixel of each image</source><translation>网格必须为每张图像的每个输出像素提供一对坐标</translation></message>
<message><source>the input and the weights must have 3 dimensions</source><translation>输入和权重必须是 3 维</translation></message>
<message><source>the input or the state is empty</source><translation>输入或状态为空</translation></message>
<message><source>the elements do not fit shape %1</source><translation>元素数与形状 %1 不符</translation></message>
<message><source>axis %1 is not of size 1</source><translation>轴 %1 的大小不是 1</translation></message>
<message><source>an axis is named twice</source><translation>某个轴被指定了两次</translation></message>
<message><source>the inputs differ in rank</source><translation>各输入的维数不同</translation></message>
<message><source>the inputs differ outside axis %1</source><translation>各输入在轴 %1 之外不一致</translation></message>
<message><source>one size is needed for each output</source><translation>每个输出需要一个大小</translation></message>
<message><source>the sizes do not add up to the axis</source><translation>各大小之和不等于该轴的大小</translation></message>
<message><source>the indices do not fit the data</source><translation>索引与数据不匹配</translation></message>
<message><source>the updates do not fit the indices</source><translation>更新值与索引不匹配</translation></message>
<message><source>one count is needed for each axis</source><translation>每个轴需要一个重复次数</translation></message>
<message><source>the padding must be one value</source><translation>填充值必须是单个值</translation></message>
<message><source>the range is endless or too long</source><translation>范围无穷或过长</translation></message>
<message><source>its shapes are known only once it has run</source><translation>它的形状要在运行后才能确定</translation></message>
<message><source>the output has more than %1 dimensions</source><translation>输出超过 %1 维</translation></message>
<message><source>a tensor of shape %1 holds %2 values</source><translation>形状为 %1 的张量含有 %2 个值</translation></message>
<message><source>expected %1 values, found %2</source><translation>应为 %1 值，实际为 %2</translation></message>
<message><source>attribute %1 must be one number</source><translation>属性 %1 必须是单个数</translation></message>
<message><source>this is not a Darknet cfg: it does not start with [net]</source><translation>这不是 Darknet cfg 文件：它不以 [net] 开头</translation></message>
<message><source>it needs classes and anchors</source><translation>需要 classes 和 anchors</translation></message>
<message><source>it uses anchor %1 and lists %2</source><translation>使用了锚框 %1，但只列出 %2 个</translation></message>
<message><source>%1%2%3 is not a usable number</source><translation>%1%2%3 不是可用的数值</translation></message>
<message><source>[net] needs a width, a height and channels</source><translation>[net] 需要 width、height 和 channels</translation></message>
<message><source>the cfg has no [yolo] section</source><translation>cfg 中没有 [yolo] 段</translation></message>
<message><source>the weights are past the limit of %1 bytes</source><translation>权重超过了 %1 字节的上限</translation></message>
<message><source>there is no layer %1 before it</source><translation>它之前没有第 %1 层</translation></message>
<message><source>it needs '%1'</source><translation>需要“%1”</translation></message>
<message><source>%1 channels and %2 filters do not divide into %3 groups</source><translation>%1 个通道和 %2 个卷积核无法分成 %3 组</translation></message>
<message><source>there is no group %1 of %2</source><translation>共 %2 组，没有第 %1 组</translation></message>
<message><source>it cannot join %1 and %2 in %3 groups</source><translation>无法按 %3 组拼接 %1 和 %2</translation></message>
<message><source>%1 anchors and %2 classes need %3 filters in the layer before, which has %4</source><translation>%1 个锚框和 %2 个类别要求前一层有 %3 个卷积核，实际为 %4</translation></message>
<message><source>this is not a Darknet weights file</source><translation>这不是 Darknet 权重文件</translation></message>
<message><source>, so it is cut short or belongs to another cfg</source><translation>，因此文件不完整或属于另一个 cfg</translation></message>
<message><source>, so it belongs to another cfg</source><translation>，因此它属于另一个 cfg</translation></message>
<message><source>it holds %1 bytes of weights and the cfg needs %2%3</source><translation>文件含有 %1 字节权重，而 cfg 需要 %2 字节%3</translation></message>
<message><source>its body does not take its inputs</source><translation>它的循环体不接受它的输入</translation></message>
<message><source>its body has too few outputs</source><translation>它的循环体输出太少</translation></message>
<message><source>its input is missing</source><translation>缺少其输入</translation></message>
<message><source>its branches differ in their number of outputs</source><translation>它的各分支的输出数量不同</translation></message>
<message><source>a branch cannot have inputs</source><translation>分支不能有输入</translation></message>
<message><source>id2label has %1 entries, so it cannot have one for '%2'</source><translation>id2label 只有 %1 项，不可能包含“%2”</translation></message>
<message><source>its %1 of %2 is not between 1 and 4096</source><translation>它的 %1 为 %2，不在 1 到 4096 之间</translation></message>
<message><source>its four stages cannot have the sizes %1</source><translation>它的四个阶段不能是这些大小：%1</translation></message>
<message><source>%1 is not supported. Of Hugging Face's architectures, Glyphscope runs %2; export others to ONNX</source><translation>不支持 %1。在 Hugging Face 的架构中，Glyphscope 可运行 %2；其他的请导出为 ONNX</translation></message>
<message><source>a width of %1 does not divide into %2 attention heads</source><translation>宽度 %1 无法分成 %2 个注意力头</translation></message>
<message><source>its image does not divide into patches of %1 pixels</source><translation>它的图像无法划分为 %1 像素的图块</translation></message>
<message><source>the image has no channels</source><translation>图像没有通道</translation></message>
<message><source>tensor '%1.weight' must have 4 dimensions</source><translation>张量“%1.weight”必须是 4 维</translation></message>
<message><source>the queries have shape %1</source><translation>查询的形状为 %1</translation></message>
<message><source>its positions do not fit its image size</source><translation>它的位置编码与图像大小不匹配</translation></message>
<message><source>its phrases have %1 tokens, and the limit is %2</source><translation>它的短语有 %1 个词元，上限是 %2</translation></message>
<message><source>the file cannot be read</source><translation>无法读取该文件</translation></message>
<message><source>this is not a safetensors file</source><translation>这不是 safetensors 文件</translation></message>
<message><source>the file is cut short</source><translation>文件不完整</translation></message>
<message><source>tensor '%1' has no valid place</source><translation>张量“%1”的位置无效</translation></message>
<message><source>its tensors overlap</source><translation>其中的张量相互重叠</translation></message>
<message><source>it is missing, so the weights do not belong to this config.json</source><translation>缺少此项，因此权重与该 config.json 不匹配</translation></message>
<message><source>it cannot have the shape %1</source><translation>它的形状不能是 %1</translation></message>
<message><source>elements of type %1 are not supported</source><translation>不支持 %1 类型的元素</translation></message>
<message><source>a side of %1 tokens cannot be halved</source><translation>%1 个词元的边长无法减半</translation></message>
<message><source>tensor '%1.weight' does not hold queries, keys and values</source><translation>张量“%1.weight”不含查询、键和值</translation></message>
<message><source>%1: its weights, %2, are not beside it</source><translation>%1：其权重 %2 不在同一文件夹中</translation></message>
<message><source>%1: this kind of file holds its own weights, and takes no others</source><translation>%1：此类文件自带权重，不接受其他权重</translation></message>
<message><source>%1: this is a training checkpoint, not an exported model. To export it, run this %2:
%3</source><translation>%1：这是训练检查点，而不是导出的模型。要导出，请运行以下命令（%2）：
%3</translation></message>
<message><source>%1: expected one model file in this folder, found %2</source><translation>%1：此文件夹中应有一个模型文件，实际有 %2</translation></message>
<message><source>%1: these are only weights; they need %2 beside them</source><translation>%1：这些只是权重；同一文件夹中还需要 %2</translation></message>
<message><source>the header has no '%1'</source><translation>文件头中没有“%1”</translation></message>
<message><source>the header's shape is not a list of numbers</source><translation>文件头中的形状不是数字列表</translation></message>
<message><source>elements of type '%1' are not supported</source><translation>不支持“%1”类型的元素</translation></message>
<message><source>this is not a NumPy .npy file</source><translation>这不是 NumPy .npy 文件</translation></message>
<message><source>its equation has a term that is not understood</source><translation>它的等式中有无法理解的项</translation></message>
<message><source>its equation is missing</source><translation>缺少等式</translation></message>
<message><source>the model has no output</source><translation>模型没有输出</translation></message>
<message><source>'%1' is read before anything computes it</source><translation>“%1”在计算之前就被读取</translation></message>
<message><source>this is not an ONNX model, or it is cut short</source><translation>这不是 ONNX 模型，或者文件不完整</translation></message>
<message><source>there are too many inputs</source><translation>输入过多</translation></message>
<message><source>the window's attributes differ in length</source><translation>窗口的各属性长度不一致</translation></message>
<message><source>there are no outputs</source><translation>没有输出</translation></message>
<message><source>its blocks have no size</source><translation>它的块没有大小</translation></message>
<message><source>its axis is out of range</source><translation>它的轴超出范围</translation></message>
<message><source>its %1 is missing</source><translation>缺少它的 %1</translation></message>
<message><source>a scale or a zero point is empty</source><translation>缩放系数或零点为空</translation></message>
<message><source>its scales do not fit its weights</source><translation>它的缩放系数与权重不匹配</translation></message>
<message><source>a scale is not above 0</source><translation>缩放系数不大于 0</translation></message>
<message><source>the %1 is not a number</source><translation>%1 不是数字</translation></message>
<message><source>the program has no inputs or no outputs, so it was not exported for inference</source><translation>程序没有输入或输出，因此不是为推理而导出的</translation></message>
<message><source>it lies within a loop or a branch</source><translation>它位于循环或分支之内</translation></message>
<message><source>its body does not exist</source><translation>其循环体不存在</translation></message>
<message><source>loops nest more than %1 deep</source><translation>循环嵌套超过 %1 层</translation></message>
<message><source>the loop is endless, or has too many rounds to unroll</source><translation>循环无穷，或次数太多而无法展开</translation></message>
<message><source>an integer is not finite</source><translation>某个整数不是有限值</translation></message>
<message><source>input %1 must be one variable</source><translation>输入 %1 必须是单个变量</translation></message>
<message><source>%1 is not declared as a tensor</source><translation>%1 未声明为张量</translation></message>
<message><source>%1 has more than %2 dimensions</source><translation>%1 超过 %2 维</translation></message>
<message><source>output %1 must have %2 variables</source><translation>输出 %1 必须有 %2 个变量</translation></message>
<message><source>a window attribute has %1 values</source><translation>某个窗口属性有 %1 个值</translation></message>
<message><source>the output size must be positive</source><translation>输出尺寸必须为正</translation></message>
<message><source>the operands have the wrong ranks</source><translation>操作数的维数不正确</translation></message>
<message><source>this is not a Paddle parameter file, or it is damaged</source><translation>这不是 Paddle 参数文件，或者已损坏</translation></message>
<message><source>its header is damaged</source><translation>其文件头已损坏</translation></message>
<message><source>it has shape %1 here and %2 in the program, so the two files do not belong together</source><translation>其形状在此处为 %1，在程序中为 %2，因此这两个文件不配套</translation></message>
<message><source>%1 bytes are left over, so the file belongs to another program</source><translation>多出 %1 字节，因此该文件属于另一个程序</translation></message>
<message><source>its parameters are past the limit of %1 bytes</source><translation>其参数超过了 %1 字节的上限</translation></message>
<message><source>this JSON file is not a Paddle program</source><translation>此 JSON 文件不是 Paddle 程序</translation></message>
<message><source>value %1 is read before anything computes it</source><translation>值 %1 在计算之前就被读取</translation></message>
<message><source>a list holds more than %1 tensors</source><translation>某个列表含有超过 %1 个张量</translation></message>
<message><source>a list of tensors is too short</source><translation>某个张量列表过短</translation></message>
<message><source>parameter '%1' is not a dense tensor</source><translation>参数“%1”不是稠密张量</translation></message>
<message><source>this is not a Paddle program, or it is cut short</source><translation>这不是 Paddle 程序，或者文件不完整</translation></message>
<message><source>the weights do not fit %1 layers</source><translation>权重与 %1 层不匹配</translation></message>
<message><source>the weights must have shape [D, 3D]</source><translation>权重的形状必须是 [D, 3D]</translation></message>
<message><source>an element is read before it is written</source><translation>某个元素在写入之前就被读取</translation></message>
<message><source>a constant of shape %1 needs %2 values, and has %3</source><translation>形状为 %1 的常量需要 %2 个值，实际有 %3 个</translation></message>
<message><source>'%1' is not a number</source><translation>“%1”不是数字</translation></message>
<message><source>it names more axes than its input has</source><translation>它指定的轴多于输入的轴</translation></message>
<message><source>the table must have 2 dimensions</source><translation>表必须是 2 维</translation></message>
<message><source>the model needs what Glyphscope does not support: %1</source><translation>模型需要 Glyphscope 不支持的功能：%1</translation></message>
<message><source>a tensor of shape %1 needs %2 bytes, and has %3</source><translation>形状为 %1 的张量需要 %2 字节，实际有 %3 字节</translation></message>
<message><source>this is not a Tesseract language file</source><translation>这不是 Tesseract 语言文件</translation></message>
<message><source>this Tesseract file has no LSTM line recogniser</source><translation>此 Tesseract 文件不含 LSTM 文本行识别器</translation></message>
<message><source>the character list and the code list differ in length</source><translation>字符表与编码表的长度不一致</translation></message>
<message><source>a character's code has %1 classes</source><translation>某个字符的编码有 %1 个类别</translation></message>
<message><source>its weights are not 8-bit; use the file from tessdata_fast or from your system's packages</source><translation>其权重不是 8 位的；请使用 tessdata_fast 或系统软件包中的文件</translation></message>
<message><source>a matrix is empty</source><translation>某个矩阵为空</translation></message>
<message><source>a matrix has the wrong number of scales</source><translation>某个矩阵的缩放值数量不正确</translation></message>
<message><source>%1 is not supported in this arrangement of layers</source><translation>在这种层结构中不支持 %1</translation></message>
<message><source>the layers are nested too deeply</source><translation>层的嵌套过深</translation></message>
<message><source>a layer has no type name</source><translation>某一层没有类型名称</translation></message>
<message><source>a convolution has a negative size</source><translation>某个卷积的尺寸为负</translation></message>
<message><source>the gates of an LSTM differ in size</source><translation>LSTM 各门的大小不一致</translation></message>
<message><source>%1 x %2 pixels is past the limit of %3 megapixels</source><translation>%1 x %2 像素超过了 %3 百万像素的上限</translation></message>
<message><source>this is not a PNG, JPEG, TIFF, WebP, BMP or GIF image, nor a PDF</source><translation>这不是 PNG、JPEG、TIFF、WebP、BMP 或 GIF 图像，也不是 PDF</translation></message>
<message><source>there is no such page</source><translation>该页不存在</translation></message>
<message><source>the file is larger than any image within the limit</source><translation>文件比上限内的任何图像都大</translation></message>
<message><source>the image's header is damaged</source><translation>图像的文件头已损坏</translation></message>
<message><source>the image data is damaged or cut short</source><translation>图像数据已损坏或不完整</translation></message>
<message><source>%1, page %2</source><translation>%1，第 %2 页</translation></message>
<message><source>it has no page %1</source><translation>没有第 %1 页</translation></message>
<message><source>the PDF is encrypted in a way that cannot be read</source><translation>此 PDF 的加密方式无法读取</translation></message>
<message><source>the PDF is damaged or cut short, or has no pages</source><translation>此 PDF 已损坏、不完整或没有页面</translation></message>
<message><source>the PDF needs another password than the one given</source><translation>此 PDF 的密码不正确</translation></message>
<message><source>the PDF needs a password</source><translation>此 PDF 需要密码</translation></message>
<message><source>the form field '%1' was saved without its looks, in a script that cannot be drawn here; save the form again with a PDF viewer</source><translation>表单字段“%1”保存时未带外观，且其文字无法在此绘制；请用 PDF 查看器重新保存该表单</translation></message>
<message><source>the page is missing or damaged</source><translation>该页缺失或已损坏</translation></message>
<message><source>this kind of TIFF is not supported</source><translation>不支持这种 TIFF</translation></message>
<message><source>the file is cut short or damaged</source><translation>文件不完整或已损坏</translation></message>
<message><source>'%1' is none of %2</source><translation>“%1”不属于 %2</translation></message>
<message><source>a coordinate is missing, no number, or far outside any image</source><translation>某个坐标缺失、不是数字或远在图像之外</translation></message>
<message><source>a shape has no points</source><translation>某个形状没有点</translation></message>
<message><source>it has no list of regions</source><translation>其中没有区域列表</translation></message>
<message><source>a class needs a name</source><translation>类别需要名称</translation></message>
<message><source>'%1' has a meaning of its own, and cannot name a class</source><translation>“%1”有特定含义，不能用作类别名</translation></message>
<message><source>the disk is full</source><translation>磁盘已满</translation></message>
<message><source>it or its journal cannot be opened; the disk may be full, or access denied</source><translation>无法打开它或其日志；磁盘可能已满，或访问被拒绝</translation></message>
<message><source>the disk failed to write or read it, and may be full</source><translation>磁盘读写失败，可能已满</translation></message>
<message><source>it is damaged (%1)</source><translation>它已损坏（%1）</translation></message>
<message><source>its bbox is not a list of four numbers</source><translation>其 bbox 不是由四个数组成的列表</translation></message>
<message><source>its bbox has a negative size</source><translation>其 bbox 的尺寸为负</translation></message>
<message><source>an outline is not a list of x and y in turn</source><translation>某个轮廓不是 x 与 y 交替的列表</translation></message>
<message><source>its mask has %1 x %2 pixels, unlike its image</source><translation>它的掩码为 %1 x %2 像素，与图像不同</translation></message>
<message><source>its key points are not a list of x, y and visibility in turn</source><translation>它的关键点不是依次排列的 x、y 和可见性</translation></message>
<message><source>Objects with an outline of under three points, which was left out</source><translation>轮廓少于三个点（该轮廓已略去）的对象</translation></message>
<message><source>Masks that state no size, and are shown as their box</source><translation>未注明大小、因而显示为框的掩码</translation></message>
<message><source>the category '%1' has no id of its own</source><translation>类别“%1”没有自己的 id</translation></message>
<message><source>Classes that have no name in their list, and got their number</source><translation>在列表中没有名称而以编号命名的类别</translation></message>
<message><source>Categories joined with another of the same name</source><translation>与同名类别合并的类别</translation></message>
<message><source>: image </source><translation>：图像 </translation></message>
<message><source>'%1' has no id of its own</source><translation>“%1”没有自己的 id</translation></message>
<message><source>: annotation </source><translation>：标注 </translation></message>
<message><source>its image is not listed, so any image may lack it</source><translation>其图像未列出，因此任何图像都可能缺少它</translation></message>
<message><source>its category is not listed</source><translation>其类别未列出</translation></message>
<message><source>it has no list of images, so it is not COCO</source><translation>其中没有图像列表，因此不是 COCO 格式</translation></message>
<message><source>Files left out as parts of another beside them</source><translation>因属于旁边另一文件的一部分而略去的文件</translation></message>
<message><source>Files left out because they list no objects</source><translation>因未列出对象而略去的文件</translation></message>
<message><source>it has no annotations with a bbox or a segmentation, as COCO's instances have</source><translation>它没有像 COCO instances 那样带 bbox 或 segmentation 的标注</translation></message>
<message><source>Categories that got a new id</source><translation>获得新 id 的类别</translation></message>
<message><source>Pages left out because COCO can only name a file's first</source><translation>因 COCO 只能指定文件的第一页而跳过的页面</translation></message>
<message><source>Images that a trainer must open upright, by their EXIF orientation</source><translation>训练程序必须按 EXIF 方向转正后打开的图像</translation></message>
<message><source>Images that got a new id</source><translation>获得新 id 的图像</translation></message>
<message><source>Files of an earlier split, which stay as they were</source><translation>先前划分中保持原样的文件</translation></message>
<message><source>a point is not a list of two numbers</source><translation>某个点不是由两个数组成的列表</translation></message>
<message><source>its '%1' is not a text</source><translation>其“%1”不是文本</translation></message>
<message><source>PPOCRLabel and PaddleOCR</source><translation>PPOCRLabel 和 PaddleOCR</translation></message>
<message><source>FUNSD, for forms</source><translation>FUNSD（表单）</translation></message>
<message><source>PNG masks</source><translation>PNG 掩码</translation></message>
<message><source>PubTabNet, for tables</source><translation>PubTabNet（表格）</translation></message>
<message><source>COCO, for the blocks of pages</source><translation>COCO（页面区块）</translation></message>
<message><source>there is no such format</source><translation>没有这种格式</translation></message>
<message><source>a link is not a pair of numbers</source><translation>链接不是一对数字</translation></message>
<message><source>the link [%1] names a number that no line has, or several</source><translation>链接 [%1] 中的编号不属于任何文本行，或属于多行</translation></message>
<message><source>its box is not a list of four numbers</source><translation>它的框不是由四个数字组成的列表</translation></message>
<message><source>it has no list named 'form'</source><translation>它没有名为“form”的列表</translation></message>
<message><source>JSON files that hold no labels</source><translation>不含标注的 JSON 文件</translation></message>
<message><source>: shape %1</source><translation>：形状 %1</translation></message>
<message><source>Shapes that became upright boxes</source><translation>已转为水平矩形的形状</translation></message>
<message><source>Lines whose words' boxes are estimated</source><translation>单词框为估计值的文本行</translation></message>
<message><source>it needs eight numbers and a text, with commas between them</source><translation>需要以逗号分隔的八个数字和一段文字</translation></message>
<message><source>it names no script before its text, as the other lines do</source><translation>它没有像其他行那样在文本前注明文字种类</translation></message>
<message><source>it seems to have more than four corners; if those numbers are text, put it in quotes</source><translation>它似乎有四个以上的角点；如果这些数字是文本，请加上引号</translation></message>
<message><source>Files read as MLT, with a script before each text</source><translation>按 MLT 读取（每段文本前注明文字种类）的文件</translation></message>
<message><source>Images left unconfirmed because their texts seem to begin with a script, as in MLT</source><translation>因文本似乎像 MLT 那样以文字种类开头而未确认的图像</translation></message>
<message><source>Images left unconfirmed because their lines seem padded with commas</source><translation>因各行似乎用逗号补齐而未确认的图像</translation></message>
<message><source>Polygons that became rotated boxes</source><translation>已转为旋转框的多边形</translation></message>
<message><source>Scripts left out, as ICDAR 2015 has no field for them</source><translation>因 ICDAR 2015 没有相应字段而略去的文字种类</translation></message>
<message><source>Texts put in quotes, which the evaluation script takes off</source><translation>加了引号的文本，评估脚本会去掉引号</translation></message>
<message><source>the folder has no image '%1'</source><translation>文件夹中没有图像“%1”</translation></message>
<message><source>'%1' could be %2 or %3</source><translation>“%1”可能是 %2，也可能是 %3</translation></message>
<message><source>its '%1' has the wrong type</source><translation>其“%1”的类型不对</translation></message>
<message><source>its state is 'new', yet it has regions</source><translation>其状态为“new”，却含有区域</translation></message>
<message><source>its 'page' is not a whole number from 1</source><translation>其“page”不是从 1 开始的整数</translation></message>
<message><source>Results left out because their image has one already</source><translation>因图像已有结果而跳过的结果</translation></message>
<message><source>the image is too large to be written</source><translation>图像过大，无法写入</translation></message>
<message><source>this format needs a folder, and this is a file</source><translation>此格式需要文件夹，而这是文件</translation></message>
<message><source>this format is one file, and this is a folder</source><translation>此格式是单个文件，而这是文件夹</translation></message>
<message><source>the export would write over this file of the folder; choose another place</source><translation>导出会覆盖文件夹中的此文件；请选择其他位置</translation></message>
<message><source>Pages whose corrected blocks and tables are left out</source><translation>已修改的区块和表格被略去的页面</translation></message>
<message><source>Pages whose key classes and links are left out</source><translation>略去了关键信息类别和链接的页面</translation></message>
<message><source>Subfolders left out, whose labels need an export of their own</source><translation>被略去的子文件夹，其标注需要单独导出</translation></message>
<message><source>Images whose size has changed since they were labelled</source><translation>标注之后尺寸发生变化的图像</translation></message>
<message><source>Pages left out because they are no files of their own; export to another folder</source><translation>因不是独立文件而跳过的页面；请导出到其他文件夹</translation></message>
<message><source>Images whose names are not UTF-8, so that other tools will not find them</source><translation>名称不是 UTF-8、其他工具将无法找到的图像</translation></message>
<message><source>Images left out because they are not confirmed</source><translation>因未确认而跳过的图像</translation></message>
<message><source>Images left out because they have no labels</source><translation>因没有标注而跳过的图像</translation></message>
<message><source>no image is confirmed, so there is nothing to export</source><translation>没有已确认的图像，因此没有可导出的内容</translation></message>
<message><source>no image has labels, so there is nothing to export</source><translation>没有带标注的图像，因此没有可导出的内容</translation></message>
<message><source>%1. Subfolders such as %2 have labels, and need an export of their own</source><translation>%1。%2 等子文件夹有标注，需要单独导出</translation></message>
<message><source>Images that may change sides in a later split, because the store is not writable</source><translation>因标注库不可写，以后划分时可能改变归属的图像</translation></message>
<message><source>Classes that are only in validation, and so cannot be learnt</source><translation>只出现在验证集中、因而无法学到的类别</translation></message>
<message><source>Numbers that are kept free for the other classes' sake</source><translation>为保持其他类别编号而留出的空号</translation></message>
<message><source>Classes that are empty</source><translation>空的类别</translation></message>
<message><source>Files of an earlier export that were removed</source><translation>已删除的此前导出的文件</translation></message>
<message><source>Images whose copies have another name</source><translation>副本使用了其他名称的图像</translation></message>
<message><source>Images whose copies are encoded anew, upright</source><translation>副本已转正并重新编码的图像</translation></message>
<message><source>Points and lines left out</source><translation>跳过的点和线</translation></message>
<message><source>Boxes whose key points were left out</source><translation>关键点被略去的框</translation></message>
<message><source>Circles and masks that became outlines</source><translation>已转为轮廓的圆和掩码</translation></message>
<message><source>Classes written as text</source><translation>写为文字的类别</translation></message>
<message><source>Classes left out</source><translation>跳过的类别</translation></message>
<message><source>Lines whose text, ### or *, means unreadable to trainers</source><translation>文字为 ### 或 *（训练程序视为无法辨认）的文本行</translation></message>
<message><source>Texts whose line breaks became spaces</source><translation>换行已替换为空格的文字</translation></message>
<message><source>Texts whose tabs and line breaks became spaces</source><translation>制表符和换行已替换为空格的文字</translation></message>
<message><source>Shapes rounded to whole pixels</source><translation>已取整到整像素的形状</translation></message>
<message><source>Images that keep their own labels, as overwriting was not chosen</source><translation>因未选择覆盖而保留原有标注的图像</translation></message>
<message><source>Sets whose classes have other numbers here, as the folder had classes already</source><translation>因文件夹已有类别而在此处编号不同的数据集</translation></message>
<message><source>%1 with %2</source><translation>%1，含 %2</translation></message>
<message><source>1 image</source><translation>1 张图像</translation></message>
<message><source>%L1 images</source><translation>%L1 张图像</translation></message>
<message><source>1 shape</source><translation>1 个形状</translation></message>
<message><source>%L1 shapes</source><translation>%L1 个形状</translation></message>
<message><source>there is no such file or folder</source><translation>文件或文件夹不存在</translation></message>
<message><source>Images left unconfirmed because a shape lies outside them</source><translation>因有形状位于图像之外而未确认的图像</translation></message>
<message><source>Images left unconfirmed because a shape seems to be in fractions, not in pixels</source><translation>因有形状似乎以比例而非像素表示而未确认的图像</translation></message>
<message><source>it holds no %1</source><translation>其中没有 %1</translation></message>
<message><source> or </source><translation> 或 </translation></message>
<message><source>%1: this folder cannot be read</source><translation>%1：无法读取此文件夹</translation></message>
<message><source>Subfolders left out because they have images of their own</source><translation>因有自己的图像而略去的子文件夹</translation></message>
<message><source>it is no file that can be read</source><translation>这不是可读取的文件</translation></message>
<message><source>it is past the limit of 1 GiB for a file of labels</source><translation>超过了标注文件 1 GiB 的上限</translation></message>
<message><source>this is not UTF-8; save the file again in that encoding</source><translation>这不是 UTF-8 编码；请以该编码重新保存文件</translation></message>
<message><source>%1this is not JSON (%2)</source><translation>%1这不是 JSON（%2）</translation></message>
<message><source>: line %1</source><translation>：第 %1 行</translation></message>
<message><source>Labels left out because they are for an image in another folder</source><translation>因属于其他文件夹中的图像而略去的标注</translation></message>
<message><source>the labels of %1 have come already, and these are left out</source><translation>%1 的标注已经导入，这些将被跳过</translation></message>
<message><source>Images whose labels were turned by their EXIF orientation</source><translation>标注已按 EXIF 方向旋转的图像</translation></message>
<message><source>Images with an EXIF orientation, whose labels were taken as upright</source><translation>带 EXIF 方向、标注按转正后处理的图像</translation></message>
<message><source>Images left unconfirmed because they have another size than their labels say</source><translation>因尺寸与标注所述不同而未确认的图像</translation></message>
<message><source>Images left unconfirmed because not all their labels came in</source><translation>因标注未全部导入而未确认的图像</translation></message>
<message><source>its mask is no PNG picture of the size of its box</source><translation>它的掩码不是与框同样大小的 PNG 图片</translation></message>
<message><source>the type '%1' cannot have %2 points</source><translation>类型“%1”不能有 %2 个点</translation></message>
<message><source>it has no label</source><translation>它没有标签</translation></message>
<message><source>Images left unconfirmed because a shape has an unknown type</source><translation>因有形状类型未知而未确认的图像</translation></message>
<message><source>it has no list of shapes</source><translation>其中没有形状列表</translation></message>
<message><source>Shapes left out because the tool lacks their type</source><translation>因该工具不支持其类型而跳过的形状</translation></message>
<message><source>Shapes that lost their group, whose place the links need</source><translation>因链接占用该字段而失去编组的形状</translation></message>
<message><source>it is no PNG picture that can be read (%1)</source><translation>它不是可读取的 PNG 图片（%1）</translation></message>
<message><source>it has another size than the picture of the classes</source><translation>它的大小与类别图片不同</translation></message>
<message><source>there is no class %1</source><translation>没有类别 %1</translation></message>
<message><source>Images left unconfirmed because their mask has many shades, as from smoothing</source><translation>因掩码色阶过多（如经过平滑）而未确认的图像</translation></message>
<message><source>Masks whose pixels of the value 255 are left out</source><translation>略去了值为 255 的像素的掩码</translation></message>
<message><source>Shapes left out, being unreadable or without area</source><translation>因无法辨认或没有面积而跳过的形状</translation></message>
<message><source>Texts left out</source><translation>跳过的文字</translation></message>
<message><source>Objects that lose pixels to a smaller one</source><translation>部分像素被较小对象覆盖的对象</translation></message>
<message><source>these are the images themselves; name the folder of their masks</source><translation>这些是图像本身；请指定其掩码所在的文件夹</translation></message>
<message><source>Classes whose names lose tabs, line breaks or spaces</source><translation>名称中的制表符、换行或空格被去除的类别</translation></message>
<message><source>it has no transcription</source><translation>它没有 transcription</translation></message>
<message><source>the image's name is not followed by a list</source><translation>图像名称之后不是列表</translation></message>
<message><source>Boxes whose text is PPOCRLabel's placeholder, TEMPORARY</source><translation>文本为 PPOCRLabel 占位符 TEMPORARY 的框</translation></message>
<message><source>%1; boxes left out: %2</source><translation>%1；跳过的边框：%2</translation></message>
<message><source>Lines of fileState.txt that name no image here</source><translation>fileState.txt 中未指向此处图像的行</translation></message>
<message><source>there is no tab after the image's name</source><translation>图像名称之后没有制表符</translation></message>
<message><source>Triangles that became boxes</source><translation>已转为边框的三角形</translation></message>
<message><source>Shapes without a crop, being unreadable, empty or too small</source><translation>因无法辨认、为空或过小而未裁剪的形状</translation></message>
<message><source>Lines that PaddleOCR drops unless max_text_length is raised above %1</source><translation>除非将 max_text_length 提高到 %1 以上，否则会被 PaddleOCR 丢弃的文本行</translation></message>
<message><source>Lines with characters that the dictionary lacks, which PaddleOCR drops</source><translation>含有字典中没有的字符、会被 PaddleOCR 丢弃的文本行</translation></message>
<message><source>Images left out that fileState.txt confirms and that have no line</source><translation>fileState.txt 已确认但没有对应行而略去的图像</translation></message>
<message><source>Images left out for a tab or a line break in their name</source><translation>因名称含制表符或换行而跳过的图像</translation></message>
<message><source>and %L1 more problems</source><translation>另有 %L1 个问题</translation></message>
<message><source>, and %L1 more</source><translation>，另有 %L1 个</translation></message>
<message><source>%1: %2 (first in %3)</source><translation>%1：%2（首次出现于 %3）</translation></message>
<message><source>a cell lies outside any row, or too far to the right</source><translation>有单元格不在任何行内，或位置过于靠右</translation></message>
<message><source>the table's tags make %1 cells, but it has the contents of %2</source><translation>表格的标记构成 %1 个单元格，但内容有 %2 个</translation></message>
<message><source>Tables whose bold, italic, raised or lowered text became plain</source><translation>粗体、斜体、上标或下标变为普通文字的表格</translation></message>
<message><source>Images left out because they have no table</source><translation>因没有表格而略去的图像</translation></message>
<message><source>Pages whose blocks are as the rules found them</source><translation>区块保持规则查找结果的页面</translation></message>
<message><source>Images left out because their blocks could not be had</source><translation>因无法获得区块而略去的图像</translation></message>
<message><source>&lt;%1&gt; holds elements, where a value should be</source><translation>&lt;%1&gt; 中应为值，却含有元素</translation></message>
<message><source>its polygon needs three points or more, as &lt;x1&gt; and &lt;y1&gt; or as &lt;pt&gt;</source><translation>其多边形至少需要三个点，写作 &lt;x1&gt; 和 &lt;y1&gt;，或写作 &lt;pt&gt;</translation></message>
<message><source>an object has no bndbox</source><translation>某个 object 没有 bndbox</translation></message>
<message><source>an object has more than one &lt;%1&gt;</source><translation>某个对象有多个 &lt;%1&gt;</translation></message>
<message><source>an object has no name</source><translation>某个对象没有名称</translation></message>
<message><source>it nests too deeply or declares entities</source><translation>嵌套过深或声明了实体</translation></message>
<message><source>line %1: %2</source><translation>第 %1 行：%2</translation></message>
<message><source>&lt;%1&gt; holds shapes, which belong in &lt;object&gt;</source><translation>&lt;%1&gt; 含有形状，它们应放在 &lt;object&gt; 中</translation></message>
<message><source>Objects left out because they are marked as deleted</source><translation>因标记为已删除而略去的对象</translation></message>
<message><source>it does not begin with &lt;annotation&gt;</source><translation>它不以 &lt;annotation&gt; 开头</translation></message>
<message><source>Files taken to count pixels from %1</source><translation>按像素从 %1 开始计数处理的文件</translation></message>
<message><source>Shapes left out, being without area</source><translation>因没有面积而跳过的形状</translation></message>
<message><source>Shapes cut off at the image's edge</source><translation>在图像边缘被截断的形状</translation></message>
<message><source>Texts whose control characters became spaces</source><translation>控制字符已替换为空格的文字</translation></message>
<message><source>the names are one text; put a plain space after each colon</source><translation>类别名称被读作了一段文本；请在每个冒号后加一个普通空格</translation></message>
<message><source>class %1 is not between 0 and the limit of %2</source><translation>类别 %1 不在 0 到上限 %2 之间</translation></message>
<message><source>class %1 has two names, or one of over %2 bytes</source><translation>类别 %1 有两个名称，或名称超过 %2 字节</translation></message>
<message><source>kpt_names has more names than kpt_shape has points</source><translation>kpt_names 中的名称多于 kpt_shape 中的点数</translation></message>
<message><source>nc is %1, but there are %2 names</source><translation>nc 为 %1，但有 %2 个名称</translation></message>
<message><source>kpt_shape is not a number of key points followed by 2 or 3</source><translation>kpt_shape 不是关键点数加上 2 或 3</translation></message>
<message><source>line %1</source><translation>第 %1 行</translation></message>
<message><source>Classes renamed because an earlier one has their name</source><translation>因与前面的类别重名而改名的类别</translation></message>
<message><source>it names other classes than %1; name the right one as the source</source><translation>它列出的类别与 %1 不同；请将正确的那个指定为来源</translation></message>
<message><source>Sets whose classes are named in a folder above</source><translation>类别名称写在上级文件夹中的数据集</translation></message>
<message><source>it has %1 numbers after its box, and kpt_shape asks for %2</source><translation>它的框后有 %1 个数，而 kpt_shape 要求 %2 个</translation></message>
<message><source>it could be an outline, or a box with key points; add the set's data.yaml</source><translation>它可能是轮廓，也可能是带关键点的框；请添加数据集的 data.yaml</translation></message>
<message><source>its numbers are not fractions of the image's size</source><translation>其数值不是相对于图像尺寸的比例</translation></message>
<message><source>its box has a negative size</source><translation>其框的尺寸为负</translation></message>
<message><source>line %1 is blank, yet labels have class %2. Each line is a class, so name it or remove it</source><translation>第 %1 行为空，但标注中有类别 %2。每行是一个类别，请为其命名或将其删除</translation></message>
<message><source>Sets whose classes are only numbered, for want of data.yaml or classes.txt</source><translation>因缺少 data.yaml 或 classes.txt 而只有类别编号的数据集</translation></message>
<message><source>it has %1 fields, and needs a class and at least four numbers</source><translation>它有 %1 个字段，但需要一个类别和至少四个数字</translation></message>
<message><source>its last number is neither part of a point nor a score from 0 to 1</source><translation>其最后一个数既不是点的一部分，也不是 0 到 1 的得分</translation></message>
<message><source>Images left unconfirmed because their lines end in a score, as a model's do</source><translation>因各行像模型输出那样以得分结尾而未确认的图像</translation></message>
<message><source>it holds no text files with labels</source><translation>其中没有含标注的文本文件</translation></message>
<message><source>Outlines that became boxes, as the set has key points</source><translation>因数据集含关键点而变为框的轮廓</translation></message>
<message><source>Images whose shapes are written as outlines, as not all are upright boxes</source><translation>因并非全是水平矩形而将形状写为轮廓的图像</translation></message>
<message><source>its name is not UTF-8, so labels cannot be saved. Rename it</source><translation>其名称不是 UTF-8，因此无法保存标注。请将其重命名</translation></message>
<message><source>it is read-only, so labels cannot be saved. Copy the folder to a place where you can write</source><translation>它是只读的，因此无法保存标注。请将文件夹复制到可写的位置</translation></message>
<message><source>another Glyphscope is using it. Close the folder there; if none is running, delete %1.lock</source><translation>另一个 Glyphscope 正在使用它。请在那里关闭该文件夹；若没有在运行的，请删除 %1.lock</translation></message>
<message><source>nothing can be written here; the disk may be full or read-only</source><translation>此处无法写入；磁盘可能已满或为只读</translation></message>
<message><source>a stored result is damaged</source><translation>某个已存储的结果已损坏</translation></message>
<message><source>a newer Glyphscope wrote it, in format %1, and this one reads format %2. It is left as it is; please upgrade</source><translation>它由较新的 Glyphscope 以格式 %1 写入，而此版本读取格式 %2。文件保持原样；请升级</translation></message>
<message><source>%1: the labels of %2 are damaged</source><translation>%1：%2 的标注已损坏</translation></message>
<message><source>import</source><translation>导入</translation></message>
<message><source>Shapes left out because they are unreadable or have no text: %L1</source><translation>因无法辨认或没有文本而略去的形状：%L1</translation></message>
<message><source>it gives a class for the whole image, and labels are shapes</source><translation>它给出整张图像的类别，而标注是形状</translation></message>
<message><source>missed</source><translation>漏检</translation></message>
<message><source>not there</source><translation>误检</translation></message>
<message><source>wrong class</source><translation>类别错误</translation></message>
<message><source>misread</source><translation>识别错误</translation></message>
<message><source>Runs in</source><translation>运行方式</translation></message>
<message><source>Results</source><translation>结果</translation></message>
<message><source>Character errors</source><translation>字符错误率</translation></message>
<message><source>ms an image</source><translation>毫秒/张</translation></message>
<message><source>Matched by</source><translation>匹配依据</translation></message>
<message><source>stored</source><translation>已存储</translation></message>
<message><source>measured</source><translation>实测</translation></message>
<message><source>box IoU</source><translation>框 IoU</translation></message>
<message><source>mask IoU</source><translation>掩码 IoU</translation></message>
<message><source>Errors</source><translation>错误数</translation></message>
<message><source>Fault</source><translation>错误类型</translation></message>
<message><source>The model's</source><translation>模型结果</translation></message>
<message><source>Score</source><translation>得分</translation></message>
<message><source>'%1' is no kind of shape</source><translation>“%1”不是任何一种形状</translation></message>
<message><source>a shape has too few points</source><translation>某个形状的点太少</translation></message>
<message><source>a key point has the visibility %1, and not 0, 1 or 2</source><translation>某个关键点的可见性为 %1，而不是 0、1 或 2</translation></message>
<message><source>a skeleton has more than the limit of %1 points</source><translation>骨架的点数超过上限 %1</translation></message>
<message><source>a table has more than %1 rows or columns</source><translation>表格的行数或列数超过 %1</translation></message>
<message><source>a place in the layout is no number, or far outside any image</source><translation>版面中有一个位置不是数字，或远在图像之外</translation></message>
<message><source>a block of the layout has no box</source><translation>版面中有区块没有边框</translation></message>
<message><source>a block is of the unknown kind '%1'</source><translation>有区块属于未知类型“%1”</translation></message>
<message><source>the layout lacks its blocks or the page's size</source><translation>版面缺少区块或页面尺寸</translation></message>
<message><source>Paragraph</source><translation>段落</translation></message>
<message><source>Heading</source><translation>标题</translation></message>
<message><source>List item</source><translation>列表项</translation></message>
<message><source>Table</source><translation>表格</translation></message>
<message><source>Figure</source><translation>插图</translation></message>
<message><source>Caption</source><translation>题注</translation></message>
<message><source>Formula</source><translation>公式</translation></message>
<message><source>Footnote</source><translation>脚注</translation></message>
<message><source>Page header</source><translation>页眉</translation></message>
<message><source>Page footer</source><translation>页脚</translation></message>
<message><source>Page number</source><translation>页码</translation></message>
<message><source>'%1' is not a plain name</source><translation>“%1”不是简单的名称</translation></message>
<message><source>'%1' is not a number of bytes</source><translation>“%1”不是字节数</translation></message>
<message><source>'%1' is not a SHA-256</source><translation>“%1”不是 SHA-256 值</translation></message>
<message><source>the task '%1' is none of %2</source><translation>任务“%1”不是 %2 之一</translation></message>
<message><source>'shared' has no files named '%1'</source><translation>“shared”中没有名为“%1”的文件</translation></message>
<message><source>description</source><translation>说明</translation></message>
<message><source>'%1' has no files</source><translation>“%1”没有文件</translation></message>
<message><source>%1 at byte %2</source><translation>%1，位于第 %2 字节</translation></message>
<message><source>it lists no models</source><translation>其中未列出任何模型</translation></message>
<message><source>SSL_CERT_FILE names this file, and it holds no certificate in PEM form</source><translation>SSL_CERT_FILE 指向此文件，但其中没有 PEM 格式的证书</translation></message>
<message><source>it redirects to an address that is not HTTPS</source><translation>它重定向到非 HTTPS 的地址</translation></message>
<message><source>it redirects without end</source><translation>它无休止地重定向</translation></message>
<message><source>%1 does not answer</source><translation>%1 没有响应</translation></message>
<message><source>a web page came in its place</source><translation>收到的是一个网页</translation></message>
<message><source>it is larger than it should be</source><translation>它比应有的大小更大</translation></message>
<message><source>%1 answered with HTTP status %2</source><translation>%1 返回了 HTTP 状态 %2</translation></message>
<message><source>%1; check HF_TOKEN</source><translation>%1；请检查 HF_TOKEN</translation></message>
<message><source>%1; SSL_CERT_FILE can name the certificates to trust</source><translation>%1；可用 SSL_CERT_FILE 指定要信任的证书</translation></message>
<message><source>the connection closed before the end of %1</source><translation>连接在 %1 传输完成前关闭</translation></message>
<message><source>HF_HUB_OFFLINE is set</source><translation>已设置 HF_HUB_OFFLINE</translation></message>
<message><source>%1, and asks to try again in %2 seconds</source><translation>%1，并要求 %2 秒后重试</translation></message>
<message><source>the download does not match its published size and SHA-256</source><translation>下载的内容与公布的大小和 SHA-256 不符</translation></message>
<message><source>this is neither an image nor a model</source><translation>这既不是图像也不是模型</translation></message>
<message><source>this language is not installed; on Debian it is the package tesseract-ocr-%1</source><translation>此语言未安装；在 Debian 上它是软件包 tesseract-ocr-%1</translation></message>
<message><source>there is no such file, folder or catalogue model</source><translation>没有这个文件、文件夹或模型库中的模型</translation></message>
<message><source>%1 could not be downloaded</source><translation>无法下载 %1</translation></message>
<message><source>no model is loaded</source><translation>尚未加载模型</translation></message>
<message><source>this folder cannot be created (%1)</source><translation>无法创建此文件夹（%1）</translation></message>
<message><source>the download cannot be moved here (%1)</source><translation>无法将下载内容移到此处（%1）</translation></message>
<message><source>this folder cannot be removed</source><translation>无法删除此文件夹</translation></message>
<message><source>it has no PreProcess or PostProcess</source><translation>它没有 PreProcess 或 PostProcess</translation></message>
<message><source>it is not JSON, or holds a server's error message</source><translation>它不是 JSON，或含有服务器的错误消息</translation></message>
<message><source>%1 (HF_ENDPOINT can name a mirror)</source><translation>%1（可用 HF_ENDPOINT 指定镜像）</translation></message>
<message><source>the catalogue has no model for this task; name one</source><translation>模型库中没有用于此任务的模型；请指定一个</translation></message>
<message><source>Clean, level print; works without a network</source><translation>清晰、水平的印刷体；无需联网</translation></message>
<message><source>what came as %1 does not load: %2</source><translation>作为 %1 收到的内容无法加载：%2</translation></message>
<message><source>it is being downloaded</source><translation>它正在下载</translation></message>
<message><source>takes a whole number, not '%1'</source><translation>应为整数，而不是“%1”</translation></message>
<message><source>takes 0 or 1, not '%1'</source><translation>应为 0 或 1，而不是“%1”</translation></message>
<message><source>it has none of the keys of PaddleOCR's config.txt</source><translation>其中没有 PaddleOCR config.txt 的任何键</translation></message>
<message><source>use_angle_cls 1 needs a cls_model_dir</source><translation>use_angle_cls 1 需要 cls_model_dir</translation></message>
<message><source>this is not UTF-8 text; save it as UTF-8</source><translation>这不是 UTF-8 文本；请另存为 UTF-8</translation></message>
<message><source>line %1: %2%3%4</source><translation>第 %1 行：%2%3%4</translation></message>
<message><source>this model does not find a page's layout</source><translation>此模型不能查找页面的版面</translation></message>
<message><source>this model does not find a table's cells</source><translation>此模型不能查找表格的单元格</translation></message>
<message><source>turn functions of bytes into tables</source><translation>将字节的函数转为查找表</translation></message>
<message><source>recognise activations</source><translation>识别激活函数</translation></message>
<message><source>recognise layer norms</source><translation>识别层归一化</translation></message>
<message><source>fuse softmax into best class</source><translation>将 softmax 融合到最佳类别</translation></message>
<message><source>fuse stacked pixels into convolutions</source><translation>将堆叠的像素融合进卷积</translation></message>
<message><source>fuse into convolutions and products</source><translation>融合到卷积和矩阵乘法</translation></message>
<message><source>fold into product operands</source><translation>折叠到矩阵乘法的操作数</translation></message>
<message><source>recognise attention</source><translation>识别注意力</translation></message>
<message><source>drop unused operators</source><translation>移除未使用的算子</translation></message>
<message><source>fold constants</source><translation>折叠常量</translation></message>
<message><source>fuse product into best class</source><translation>将矩阵乘法融合到最佳类别</translation></message>
<message><source>fuse expansion and projection</source><translation>融合扩展与投影</translation></message>
<message><source>this file is read-only</source><translation>此文件为只读</translation></message>
<message><source>%1. The earlier files are in the folders named %2</source><translation>%1。先前的文件在名为 %2 的文件夹中</translation></message>
<message><source>there is no such file</source><translation>文件不存在</translation></message>
<message><source>this folder cannot be read: %1</source><translation>无法读取此文件夹：%1</translation></message>
<message><source>this is not a regular file</source><translation>这不是普通文件</translation></message>
<message><source>it has more than %1 colours, so it is no mask</source><translation>它的颜色超过 %1 种，因此不是掩码</translation></message>
<message><source>names cannot be sorted: %1</source><translation>无法对名称排序：%1</translation></message>
<message><source>out of memory</source><translation>内存不足</translation></message>
<message><source>standard output</source><translation>标准输出</translation></message>
<message><source>this is a folder, where a file is to be written</source><translation>此处应写入文件，但这是一个文件夹</translation></message>
<message><source>another run is writing it. Wait for that one; if none is running, delete %1</source><translation>另一个进程正在写入它。请等待其结束；如果没有进程在运行，请删除 %1</translation></message>
<message><source>The first operator to differ is %1 '%2' of the %3: by %4, where %5 is allowed.</source><translation>第一个出现差异的算子是 %3 的 %1“%2”：差异为 %4，允许值为 %5。</translation></message>
<message><source>No network ran on this image, so there is nothing to compare.</source><translation>此图像未经任何网络处理，因此没有可比较的内容。</translation></message>
<message><source>All %1 operators agree: the largest difference is %2, where %3 is allowed.</source><translation>全部 %1 个算子一致：最大差异为 %2，允许值为 %3。</translation></message>
<message><source>%1, ms</source><translation>%1，毫秒</translation></message>
<message><source>Ratio</source><translation>比值</translation></message>
<message><source>Difference</source><translation>差异</translation></message>
<message><source>At</source><translation>位置</translation></message>
<message><source>Shift, px</source><translation>偏移，像素</translation></message>
<message><source>(not found)</source><translation>（未找到）</translation></message>
<message><source>Decoding</source><translation>解码</translation></message>
<message><source>Pre-processing</source><translation>预处理</translation></message>
<message><source>Post-processing</source><translation>后处理</translation></message>
<message><source>Planning and compiling</source><translation>规划与编译</translation></message>
<message><source>Transfers</source><translation>传输</translation></message>
<message><source>Other</source><translation>其他</translation></message>
<message><source>Network: %1</source><translation>网络：%1</translation></message>
<message><source>%1, first run</source><translation>%1，首次运行</translation></message>
<message><source>%1, warm run</source><translation>%1，预热后运行</translation></message>
<message><source>%1, median of %2 warm runs (%3 to %4)</source><translation>%1，%2 次预热后运行的中位数（%3 至 %4）</translation></message>
<message><source>Stage</source><translation>阶段</translation></message>
<message><source>Spread</source><translation>波动</translation></message>
<message><source>Share</source><translation>占比</translation></message>
<message><source>Calls</source><translation>调用次数</translation></message>
<message><source>GFLOP/s</source><translation>GFLOP/s</translation></message>
<message><source>GB/s</source><translation>GB/s</translation></message>
<message><source>Input shapes</source><translation>输入形状</translation></message>
<message><source>Output shape</source><translation>输出形状</translation></message>
<message><source>Kernel</source><translation>内核</translation></message>
<message><source>Scratch</source><translation>临时空间</translation></message>
<message><source>Fused from</source><translation>融合自</translation></message>
<message><source>Fell back because</source><translation>回退原因</translation></message>
<message><source>checked when the device is first used</source><translation>首次使用该设备时检查</translation></message>
<message><source>all passed their check</source><translation>全部通过检查</translation></message>
<message><source>these failed their check, and plain ones stand in: %1</source><translation>以下内核未通过检查，由普通内核代替：%1</translation></message>
<message><source>Kind</source><translation>类型</translation></message>
<message><source>GPU</source><translation>GPU</translation></message>
<message><source>not a GPU: slower than oneDNN, and never chosen automatically</source><translation>不是 GPU：比 oneDNN 慢，不会被自动选择</translation></message>
<message><source>Vendor</source><translation>厂商</translation></message>
<message><source>Version</source><translation>版本</translation></message>
<message><source>%1, and at most %2 in one piece</source><translation>%1，单块最多 %2</translation></message>
<message><source>Double precision</source><translation>双精度</translation></message>
<message><source>yes</source><translation>支持</translation></message>
<message><source>no, and not needed</source><translation>不支持，也不需要</translation></message>
<message><source>Largest group</source><translation>最大工作组</translation></message>
<message><source>Address bits</source><translation>地址位数</translation></message>
<message><source>Fast kernels</source><translation>快速内核</translation></message>
<message><source>a result's '%1' is out of range</source><translation>结果中的“%1”超出范围</translation></message>
<message><source>a region is of the unknown kind '%1'</source><translation>某个区域的种类“%1”未知</translation></message>
<message><source>a result's regions nest more than %1 deep</source><translation>结果中的区域嵌套超过 %1 层</translation></message>
<message><source>a result's task is '%1', which is none of %2</source><translation>某个结果的任务是“%1”，不是 %2 之一</translation></message>
<message><source>a result lacks a field, or has one of the wrong type</source><translation>某条结果缺少字段，或字段类型不正确</translation></message>
<message><source>the expression is not valid: %1</source><translation>表达式无效：%1</translation></message>
<message><source>the expression takes too many steps; make it simpler</source><translation>表达式的步数过多；请简化</translation></message>
<message><source>out of memory: the network needs %1 MiB for this input</source><translation>内存不足：网络处理此输入需要 %1 MiB</translation></message>
<message><source>%1 cannot cut inputs out of an image</source><translation>%1 无法从图像中裁出输入</translation></message>
<message><source>an index is outside its axis</source><translation>某个索引超出了其轴的范围</translation></message>
<message><source>an integer is divided by zero</source><translation>整数被零除</translation></message>
<message><source>the network takes %1 inputs, not %2</source><translation>网络需要 %1 个输入，而不是 %2 个</translation></message>
<message><source>input '%1' must be %2%3, not %4%5</source><translation>输入“%1”必须是 %2%3，而不是 %4%5</translation></message>
<message><source>items cannot run together if their tensors differ in rank</source><translation>张量维数不同的项目无法一起运行</translation></message>
<message><source>%1 is not used, and the rules do its work: %2</source><translation>未使用 %1，改由规则完成其工作：%2</translation></message>
<message><source>a model failed on it, so the rules found its blocks: %1</source><translation>模型处理此页失败，因此由规则查找区块：%1</translation></message>
<message><source>ResNet classifier</source><translation>ResNet 分类模型</translation></message>
<message><source>YOLO classifier</source><translation>YOLO 分类模型</translation></message>
<message><source>an %1</source><translation>%1</translation></message>
<message><source>a %1</source><translation>%1</translation></message>
<message><source>%1: this is a detector that gives no masks</source><translation>%1：这是不输出掩码的检测器</translation></message>
<message><source>%1: found no %2 there</source><translation>%1：在其中未找到%2</translation></message>
<message><source>%1: separate weights need a model of one network</source><translation>%1：单独指定权重时，模型只能含一个网络</translation></message>
<message><source>; keep one</source><translation>；请只保留一个</translation></message>
<message><source>; choose one of the files</source><translation>；请选择其中一个文件</translation></message>
<message><source>%1 and %2 are both %3%4</source><translation>%1 和 %2 都是 %3%4</translation></message>
<message><source>%1: found no %2 there%3</source><translation>%1：在其中未找到%2%3</translation></message>
<message><source>, but %1</source><translation>，只找到 %1</translation></message>
<message><source>%1: this is no detector, classifier or text model, but %2</source><translation>%1：这不是检测、分类或文字模型，而是 %2</translation></message>
<message><source>a network that does not take one image as its only input</source><translation>一个不以单张图像为唯一输入的网络</translation></message>
<message><source>a network with an output of shape %1</source><translation>一个输出形状为 %1 的网络</translation></message>
<message><source>%1: this is %2, which cannot be combined with the other networks</source><translation>%1：这是 %2，无法与其他网络组合</translation></message>
<message><source>%1: there are no .onnx, Paddle, Darknet, Hugging Face or Tesseract models in this folder or its subfolders</source><translation>%1：此文件夹及其子文件夹中没有 .onnx、Paddle、Darknet、Hugging Face 或 Tesseract 模型</translation></message>
<message><source>%1: there are %2 networks in this folder; choose one, or a folder with one model</source><translation>%1：此文件夹中有 %2 个网络；请选择其中一个，或选择只含一个模型的文件夹</translation></message>
<message><source>%1: a Tesseract language only reads text, and cannot be combined with other stages or a dictionary</source><translation>%1：Tesseract 语言只能识别文字，且不能与其他阶段或字典组合</translation></message>
<message><source>a model needs at least a detector or a recogniser</source><translation>模型至少需要一个检测模型或识别模型</translation></message>
<message><source>%1: a mask decoder needs its image encoder; choose a folder that holds the two</source><translation>%1：掩码解码器需要配套的图像编码器；请选择同时包含两者的文件夹</translation></message>
<message><source>it has no 'names' line</source><translation>其中没有“names”行</translation></message>
<message><source>its list of names, %1, does not exist</source><translation>其名称列表 %1 不存在</translation></message>
<message><source>the class names in its metadata are not UTF-8 text</source><translation>其元数据中的类别名称不是 UTF-8 文本</translation></message>
<message><source>its metadata names %1 classes, so there is no class %2</source><translation>其元数据列出 %1 个类别，因此没有类别 %2</translation></message>
<message><source>the class names in its metadata are damaged: %1</source><translation>其元数据中的类别名称已损坏：%1</translation></message>
<message><source>%1: it lists %2 names, but the network has %3 classes</source><translation>%1：列出了 %2 个名称，但网络有 %3 个类别</translation></message>
<message><source>an image size of %1 is not a whole number from 1 to 4096</source><translation>图像尺寸 %1 不是 1 到 4096 之间的整数</translation></message>
<message><source>a size of %1 is not supported for this kind of model</source><translation>此类模型不支持尺寸 %1</translation></message>
<message><source>its rescale_factor must be above 0</source><translation>其 rescale_factor 必须大于 0</translation></message>
<message><source>this is not a preprocessor config</source><translation>这不是预处理器配置</translation></message>
<message><source>the network was exported for %1 x %2 pixels only</source><translation>该网络导出时固定为 %1 x %2 像素</translation></message>
<message><source>it has %1 inputs, but %2 shapes were given</source><translation>它有 %1 个输入，但给出了 %2 个形状</translation></message>
<message><source>it was exported for batches of %1 images, and the limit is %2</source><translation>它导出时的批大小为 %1 张图像，上限为 %2</translation></message>
<message><source>text detector</source><translation>文字检测模型</translation></message>
<message><source>line orientation model</source><translation>文本行方向模型</translation></message>
<message><source>text recogniser</source><translation>文字识别模型</translation></message>
<message><source>object detector</source><translation>物体检测模型</translation></message>
<message><source>layout detector</source><translation>版面检测模型</translation></message>
<message><source>table structure model</source><translation>表格结构模型</translation></message>
<message><source>Segment Anything model</source><translation>Segment Anything 模型</translation></message>
<message><source>mask decoder</source><translation>掩码解码器</translation></message>
<message><source>open-vocabulary detector</source><translation>开放词汇检测器</translation></message>
<message><source>model for another task</source><translation>用于其他任务的模型</translation></message>
<message><source>classifier</source><translation>分类模型</translation></message>
<message><source>an image size of %1 is out of range</source><translation>图像尺寸 %1 超出范围</translation></message>
<message><source>its lists are too long</source><translation>其列表过长</translation></message>
<message><source>the cfg has changed while it was read</source><translation>cfg 在读取过程中发生了变化</translation></message>
<message><source>an output of shape %1 has no room for classes in this layout</source><translation>在此布局下，形状为 %1 的输出容纳不下类别</translation></message>
<message><source>%1 boxes do not fit the grid cells of YOLOX at this input size</source><translation>在此输入尺寸下，%1 个边框与 YOLOX 的网格不匹配</translation></message>
<message><source>images have 1 or 3 channels, and it takes %1</source><translation>图像有 1 或 3 个通道，而模型需要 %1 个</translation></message>
<message><source>its [yolo] sections differ in their number of classes</source><translation>其各 [yolo] 段的类别数不一致</translation></message>
<message><source>Darknet YOLO detector</source><translation>Darknet YOLO 检测模型</translation></message>
<message><source>of the detectors with deformable attention, only Ultralytics' exports of RT-DETR are supported</source><translation>在使用可变形注意力的检测器中，仅支持 Ultralytics 导出的 RT-DETR</translation></message>
<message><source>DETR detector</source><translation>DETR 检测模型</translation></message>
<message><source>%1: its heads give no classes or no boxes</source><translation>%1：其检测头没有给出类别或边框</translation></message>
<message><source>its output has shape %1, which is not that of a detector that Glyphscope knows</source><translation>其输出形状为 %1，不属于 Glyphscope 已知的检测模型</translation></message>
<message><source>YOLO segmentation model</source><translation>YOLO 分割模型</translation></message>
<message><source>YOLO pose model</source><translation>YOLO 姿态模型</translation></message>
<message><source>this is a '%1' model, which Glyphscope does not run</source><translation>这是“%1”模型，Glyphscope 无法运行</translation></message>
<message><source>it calls itself a '%1' model, but its outputs are not those of one</source><translation>它自称是“%1”模型，但输出并不相符</translation></message>
<message><source>RT-DETR detector</source><translation>RT-DETR 检测器</translation></message>
<message><source>end-to-end YOLO detector of oriented boxes</source><translation>端到端 YOLO 旋转框检测模型</translation></message>
<message><source>end-to-end YOLO detector</source><translation>端到端 YOLO 检测模型</translation></message>
<message><source>YOLOv8 or later detector of oriented boxes</source><translation>YOLOv8 及以上旋转框检测模型</translation></message>
<message><source>YOLOv8 or later detector</source><translation>YOLOv8 及以上检测模型</translation></message>
<message><source>YOLOX detector</source><translation>YOLOX 检测模型</translation></message>
<message><source>YOLOv5 detector</source><translation>YOLOv5 检测模型</translation></message>
<message><source>YOLO detector</source><translation>YOLO 检测模型</translation></message>
<message><source>its masks have the shape %1</source><translation>它的掩码形状为 %1</translation></message>
<message><source>only the best %1 of %2 candidate boxes were weighed, so objects that score up to %3 may be missing</source><translation>%2 个候选框中只比较了最好的 %1 个，因此得分不超过 %3 的对象可能缺失</translation></message>
<message><source>only the best %1 objects are given, and others that score up to %2 are left out; raise the setting max-boxes to get them</source><translation>只给出了最好的 %1 个对象，其他得分不超过 %2 的已被略去；调高设置 max-boxes 即可得到它们</translation></message>
<message><source>PaddleOCR text reader</source><translation>PaddleOCR 文字模型</translation></message>
<message><source>text recogniser with no detector</source><translation>不含检测模型的文字识别模型</translation></message>
<message><source>Tesseract language</source><translation>Tesseract 语言</translation></message>
<message><source>ICU has no tables of characters</source><translation>ICU 缺少字符表</translation></message>
<message><source>%1: it lacks the token '%2'</source><translation>%1：缺少词元“%2”</translation></message>
<message><source>an example was picked with another model; pick it again</source><translation>有个示例是用另一个模型选取的；请重新选取</translation></message>
<message><source>OWL-ViT detector</source><translation>OWL-ViT 检测器</translation></message>
<message><source>%1: it needs its %2 beside it</source><translation>%1：需要将它的 %2 放在旁边</translation></message>
<message><source>the model sees no object in the example's box</source><translation>模型在示例的框中看不到对象</translation></message>
<message><source>'%1' is too long for the model, which takes %2 tokens; put commas between the things to find</source><translation>“%1”对模型来说太长，模型最多接受 %2 个词元；请用逗号分隔要查找的内容</translation></message>
<message><source>nothing was looked for, since no words and no example were given</source><translation>未给出文字或示例，因此没有查找任何内容</translation></message>
<message><source>more than the limit of %1 things are to be found</source><translation>要查找的内容超过上限 %1 项</translation></message>
<message><source>the list of examples</source><translation>示例列表</translation></message>
<message><source>a line cannot be put into writing order: %1</source><translation>无法将一行排成书写顺序：%1</translation></message>
<message><source>this model takes no such prompt</source><translation>此模型不接受这种提示</translation></message>
<message><source>the region lies outside the image, which has %1 x %2 pixels</source><translation>该区域位于图像之外，图像大小为 %1 x %2 像素</translation></message>
<message><source>the %1 overflows f16 here, so it ran in f32</source><translation>%1在此处超出 f16 的范围，因此改用 f32 运行</translation></message>
<message><source>it is not blank, but no text could be read in it</source><translation>它不是空白的，但未能从中识别出文字</translation></message>
<message><source>is longer than the limit of %1 bytes</source><translation>超过长度上限 %1 字节</translation></message>
<message><source>takes %1, not '%2'</source><translation>应为 %1，而不是“%2”</translation></message>
<message><source>three numbers</source><translation>三个数</translation></message>
<message><source>a whole number</source><translation>整数</translation></message>
<message><source>a number</source><translation>数字</translation></message>
<message><source>takes %1 from %2 to %3, not '%4'</source><translation>应为 %2 到 %3 之间的%1，而不是“%4”</translation></message>
<message><source>What to find, in English and with commas between, for a model that finds by words.</source><translation>要查找的内容，用英文书写并以逗号分隔；用于按文字查找的模型。</translation></message>
<message><source>Examples</source><translation>示例</translation></message>
<message><source>What the example objects look like to the model.</source><translation>示例对象在模型中的特征。</translation></message>
<message><source>Longest side</source><translation>最长边</translation></message>
<message><source>Images are scaled down to this many pixels before text is looked for. Unless you change it, long images and those with small print are searched in tiles instead.</source><translation>查找文字前，图像会缩小到此像素数。若不修改此值，长图和含小字的图像会改为分块查找。</translation></message>
<message><source>Shortest side</source><translation>最短边</translation></message>
<message><source>Smaller images are scaled up towards this many pixels before text is looked for.</source><translation>查找文字前，较小的图像会向此像素数放大。</translation></message>
<message><source>Pixel threshold</source><translation>像素阈值</translation></message>
<message><source>A pixel counts as text above this probability.</source><translation>概率高于此值的像素算作文字。</translation></message>
<message><source>Dilation</source><translation>膨胀</translation></message>
<message><source>Grows the text pixels by one, to join broken lines.</source><translation>将文字像素向外扩展一像素，以连接断开的文本行。</translation></message>
<message><source>Box score</source><translation>框得分</translation></message>
<message><source>Whether a box of text is scored over its rectangle or its exact outline.</source><translation>文本框的得分按外接矩形还是按精确轮廓计算。</translation></message>
<message><source>Box threshold</source><translation>框阈值</translation></message>
<message><source>The lowest mean probability of a box of text.</source><translation>文本框的最低平均概率。</translation></message>
<message><source>Box growth</source><translation>框扩展</translation></message>
<message><source>How far a box of text is grown around the core that the detector marks.</source><translation>文本框在检测模型标出的核心区域外扩展多少。</translation></message>
<message><source>Turn lines</source><translation>翻转文本行</translation></message>
<message><source>Which lines are also read upside down: doubtful ones and those that the orientation model marks, the marked ones only, or none.</source><translation>哪些文本行还会倒过来再识别：存疑的和方向模型标出的、仅方向模型标出的，或都不翻转。</translation></message>
<message><source>Turn threshold</source><translation>翻转阈值</translation></message>
<message><source>The orientation model marks a line above this score.</source><translation>得分高于此值时，方向模型会标出该行。</translation></message>
<message><source>Input width</source><translation>输入宽度</translation></message>
<message><source>The width at which the network sees the image.</source><translation>图像输入网络时的宽度。</translation></message>
<message><source>Input height</source><translation>输入高度</translation></message>
<message><source>The height at which the network sees the image.</source><translation>图像输入网络时的高度。</translation></message>
<message><source>Resizing</source><translation>缩放方式</translation></message>
<message><source>How the image gets that size: stretched, padded around it, padded to the right and below, cropped to its centre, scaled to fit either way with no padding, or as a line of text.</source><translation>图像如何变为该尺寸：拉伸、四周填充、右侧和下方填充、居中裁剪、不填充地等比缩放，或作为文本行处理。</translation></message>
<message><source>Crop share</source><translation>裁剪比例</translation></message>
<message><source>The share of the shorter side that cropping keeps.</source><translation>裁剪时保留的短边比例。</translation></message>
<message><source>Channel order</source><translation>通道顺序</translation></message>
<message><source>The order of the colours.</source><translation>颜色的顺序。</translation></message>
<message><source>Pixel range</source><translation>像素范围</translation></message>
<message><source>The range of a colour before the mean is taken off.</source><translation>减去均值之前颜色的取值范围。</translation></message>
<message><source>Mean</source><translation>均值</translation></message>
<message><source>Taken off each channel.</source><translation>从每个通道中减去。</translation></message>
<message><source>Deviation</source><translation>标准差</translation></message>
<message><source>Each channel is then divided by this.</source><translation>随后每个通道除以此值。</translation></message>
<message><source>Output layout</source><translation>输出布局</translation></message>
<message><source>Rows of centre, size, objectness and classes; the same but relative to grid cells; or without objectness.</source><translation>每行为中心、尺寸、目标置信度和类别；同上但相对于网格；或不含目标置信度。</translation></message>
<message><source>Suppression</source><translation>非极大值抑制</translation></message>
<message><source>How the overlap of two boxes of one class is measured.</source><translation>如何衡量同一类别两个边框的重叠。</translation></message>
<message><source>Overlap limit</source><translation>重叠上限</translation></message>
<message><source>Of two boxes that overlap more, the weaker one is dropped.</source><translation>两个边框的重叠超过此值时，丢弃得分较低的一个。</translation></message>
<message><source>Most boxes</source><translation>最多边框数</translation></message>
<message><source>The most boxes kept in one image.</source><translation>一张图像中最多保留的边框数。</translation></message>
<message><source>How many of the best classes are given.</source><translation>给出多少个最佳类别。</translation></message>
<message><source>The lowest score kept.</source><translation>保留的最低得分。</translation></message>
<message><source>is not a setting</source><translation>不是一项设置</translation></message>
<message><source>Read text</source><translation>识别文字</translation></message>
<message><source>Reading</source><translation>正在识别</translation></message>
<message><source>Not read yet</source><translation>尚未识别</translation></message>
<message><source>No text</source><translation>没有文字</translation></message>
<message><source>1 line</source><translation>1 行</translation></message>
<message><source>%L1 lines</source><translation>%L1 行</translation></message>
<message><source>Find objects</source><translation>检测物体</translation></message>
<message><source>Detect</source><translation>检测</translation></message>
<message><source>Detect all</source><translation>全部检测</translation></message>
<message><source>Detecting</source><translation>正在检测</translation></message>
<message><source>Objects</source><translation>物体</translation></message>
<message><source>Not searched yet</source><translation>尚未检测</translation></message>
<message><source>No objects</source><translation>没有物体</translation></message>
<message><source>1 object</source><translation>1 个物体</translation></message>
<message><source>%L1 objects</source><translation>%L1 个物体</translation></message>
<message><source>Classify images</source><translation>图像分类</translation></message>
<message><source>Classify</source><translation>分类</translation></message>
<message><source>Classify all</source><translation>全部分类</translation></message>
<message><source>Classifying</source><translation>正在分类</translation></message>
<message><source>Not classified yet</source><translation>尚未分类</translation></message>
<message><source>No class</source><translation>没有类别</translation></message>
<message><source>1 class</source><translation>1 个类别</translation></message>
<message><source>%L1 classes</source><translation>%L1 个类别</translation></message>
<message><source>Outline objects</source><translation>生成对象轮廓</translation></message>
<message><source>Outlining</source><translation>正在生成轮廓</translation></message>
<message><source>this model needs a point or a box, and finds nothing by itself</source><translation>此模型需要一个点或框，不会自行查找对象</translation></message>
<message><source>a prompt has more than the limit of %1 points</source><translation>提示的点数超过上限 %1</translation></message>
<message><source>a point or the box lies outside the image, which has %1 x %2 pixels</source><translation>点或框位于图像之外，图像为 %1 x %2 像素</translation></message>
<message><source>an image encoder takes one image as its only input</source><translation>图像编码器应只接受一张图像作为输入</translation></message>
<message><source>the image encoder beside it gives nothing for its input '%1'</source><translation>旁边的图像编码器没有与其输入“%1”对应的输出</translation></message>
<message><source>it does not take all that the image encoder beside it gives</source><translation>它没有接收旁边图像编码器的全部输出</translation></message>
<message><source>it gives no masks, or no scores for them</source><translation>它不输出掩码，或不输出掩码的分数</translation></message>
<message><source>SAM 2 model</source><translation>SAM 2 模型</translation></message>
<message><source>SAM model</source><translation>SAM 模型</translation></message>
<message><source>the model found nothing to outline there</source><translation>模型在该处未找到可生成轮廓的对象</translation></message>
<message><source>a mask has more than the limit of %1 runs of pixels</source><translation>掩码的像素行程数超过上限 %1</translation></message>
<message><source>a mask lies far outside any image</source><translation>掩码远在任何图像范围之外</translation></message>
<message><source>the runs of a mask do not fill its %1 pixels</source><translation>掩码的行程未能填满其 %1 个像素</translation></message>
<message><source>the runs of a mask are damaged</source><translation>掩码的行程编码已损坏</translation></message>
<message><source>its classes have no names, so it cannot tell a page's blocks apart</source><translation>它的类别没有名称，因此无法区分页面的区块</translation></message>
<message><source>its classes (%1%2) are not those of a page's layout, such as text, title and table</source><translation>它的类别（%1%2）不是版面类别，例如 text、title 和 table</translation></message>
<message><source>%1: its inference.yml, which names its classes, is not beside it</source><translation>%1：列出其类别的 inference.yml 不在它旁边</translation></message>
<message><source>it must take one image, besides im_shape and scale_factor</source><translation>除 im_shape 和 scale_factor 外，它必须只接受一张图像</translation></message>
<message><source>it has no output with rows of class, score and box</source><translation>它没有由类别、得分和边框组成各行的输出</translation></message>
<message><source>this detector does not find a table's cells: it has no classes 'table row' and 'table column'</source><translation>此检测模型不能查找表格的单元格：它没有“table row”和“table column”类别</translation></message>
<message><source>it has more than %1 text boxes, and the others were left out; raise max-boxes</source><translation>文本框超过 %1 个，其余已被略去；请调高 max-boxes</translation></message>
<message><source>this kind of recogniser cannot be held to some characters</source><translation>这种识别模型无法限定字符</translation></message>
<message><source>the allowed character '%1' is not one that it can read</source><translation>它无法识别所允许的字符“%1”</translation></message>
<message><source>the recogniser needs exactly one dictionary of %1 entries beside it%2</source><translation>识别模型旁需要恰好一个含 %1 个条目的字典%2</translation></message>
<message><source>the dictionary has %1 entries, but the recogniser's %2 classes need %3</source><translation>字典有 %1 项，但识别模型的 %2 个类别需要 %3 项</translation></message>
<message><source>the device ran out of memory in %1. Close any other program that holds the GPU, or choose another backend.</source><translation>设备在 %1 时内存不足。请关闭其他占用 GPU 的程序，或选择其他后端。</translation></message>
<message><source>%1 failed with %2 (%3%4</source><translation>%1 失败：%2 (%3%4</translation></message>
<message><source>%1 failed with %2</source><translation>%1 失败：%2</translation></message>
<message><source>Install the package nvidia-driver from Debian's non-free section, and restart the computer.</source><translation>请从 Debian 的 non-free 源安装软件包 nvidia-driver，然后重启电脑。</translation></message>
<message><source>CUDA %1 needs driver 580 or later, and Debian 12's nvidia-driver is 535. Install the package cuda-drivers from NVIDIA's CUDA repository for Debian, and restart the computer.</source><translation>CUDA %1 需要 580 或更新的驱动程序，而 Debian 12 的 nvidia-driver 是 535。请从 NVIDIA 的 Debian 版 CUDA 软件源安装 cuda-drivers 软件包，然后重启计算机。</translation></message>
<message><source>NVIDIA's driver is not installed</source><translation>未安装 NVIDIA 驱动</translation></message>
<message><source>%1 Or use the card through OpenCL with the package nvidia-opencl-icd.</source><translation>%1或者安装 nvidia-opencl-icd 软件包，通过 OpenCL 使用该显卡。</translation></message>
<message><source>NVIDIA's kernel module and libraries differ in version</source><translation>NVIDIA 的内核模块与库版本不一致</translation></message>
<message><source>Restart the computer.</source><translation>请重启电脑。</translation></message>
<message><source>NVIDIA's driver finds no GPU</source><translation>NVIDIA 驱动未找到 GPU</translation></message>
<message><source>See whether nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES does not hide it.</source><translation>请检查 nvidia-smi 是否列出了 GPU，以及 CUDA_VISIBLE_DEVICES 是否隐藏了它。</translation></message>
<message><source>Restart the computer, or reinstall the driver.</source><translation>请重启电脑或重新安装驱动。</translation></message>
<message><source>it gives wrong results</source><translation>它给出了错误的结果</translation></message>
<message><source>This build has no code for the card. Build it on this machine, or use the card through OpenCL with the package nvidia-opencl-icd.</source><translation>此版本不含适用于该显卡的代码。请在本机重新构建，或安装软件包 nvidia-opencl-icd 以通过 OpenCL 使用该显卡。</translation></message>
<message><source>See whether nvidia-smi shows another program on it, and start Glyphscope again.</source><translation>请检查 nvidia-smi 是否显示有其他程序在使用它，然后重新启动 Glyphscope。</translation></message>
<message><source>its groups hold %1 threads, and our kernels need %2</source><translation>其工作组可容纳 %1 个线程，而我们的内核需要 %2 个</translation></message>
<message><source>at most </source><translation>最多 </translation></message>
<message><source>%1%2 free of %3</source><translation>共 %3，%1空闲 %2</translation></message>
<message><source>Close any other program that holds the GPU</source><translation>请关闭其他占用 GPU 的程序</translation></message>
<message><source>, and its largest allocation is %1</source><translation>，单次分配最大为 %1</translation></message>
<message><source>Choose a smaller model</source><translation>请选择更小的模型</translation></message>
<message><source>%1 free of the %2 cap (the device has %3%4</source><translation>上限 %2 中空闲 %1 (设备%3%4</translation></message>
<message><source>Raise the cap</source><translation>请提高上限</translation></message>
<message><source>%1 (%2) is out of memory: %3 (%4 bytes) requested, %5. %6, use a smaller image, or choose another backend.</source><translation>%1（%2）内存不足：请求 %3（%4 字节），%5。%6，使用更小的图像，或选择其他后端。</translation></message>
<message><source>%1 was given a block that belongs to another device</source><translation>%1 收到了属于另一个设备的内存块</translation></message>
<message><source>%1 was given an address past the end of its block</source><translation>%1 收到的地址超出了内存块的末尾</translation></message>
<message><source>%1. The GPU cannot be used again until Glyphscope is started anew</source><translation>%1。重新启动 Glyphscope 之前无法再使用该 GPU</translation></message>
<message><source>oneDNN: %1</source><translation>oneDNN：%1</translation></message>
<message><source>oneDNN: a matrix product failed with status %1</source><translation>oneDNN：矩阵乘法失败，状态为 %1</translation></message>
<message><source>it is switched off, has no compiler or is big-endian</source><translation>它已被关闭、没有编译器或使用大端字节序</translation></message>
<message><source>Install a newer OpenCL driver for it.</source><translation>请为它安装较新的 OpenCL 驱动。</translation></message>
<message><source>the device ran out of memory in %1. Close any other program that holds the GPU, use a smaller image, or choose another backend.</source><translation>设备在 %1 时内存不足。请关闭其他占用 GPU 的程序，使用更小的图像，或选择其他后端。</translation></message>
<message><source>Update or reinstall its OpenCL driver.</source><translation>请更新或重新安装其 OpenCL 驱动。</translation></message>
<message><source>the device is gone; start Glyphscope again</source><translation>设备已消失；请重新启动 Glyphscope</translation></message>
<message><source>the driver cannot compile our kernels: %1</source><translation>驱动无法编译我们的内核：%1</translation></message>
<message><source>%1 is not a Glyphscope backend</source><translation>%1 不是 Glyphscope 后端</translation></message>
<message><source>%1 belongs to another version of Glyphscope (interface %2, not %3)</source><translation>%1 属于另一个版本的 Glyphscope（接口 %2，而不是 %3）</translation></message>
<message><source>did not answer within %1 s</source><translation>在 %1 秒内没有响应</translation></message>
<message><source>could not be tested: %1: %2</source><translation>无法测试：%1：%2</translation></message>
<message><source>crashed (%1%2</source><translation>已崩溃 (%1%2</translation></message>
<message><source>crashed (exit status %1%2</source><translation>已崩溃 (退出状态 %1%2</translation></message>
<message><source>it gives wrong results for a matrix product</source><translation>它的矩阵乘法结果有误</translation></message>
<message><source>You may not open %1: join the group %2 (sudo usermod -aG %3 $USER), and log in again.</source><translation>您无权打开 %1：请加入用户组 %2（sudo usermod -aG %3 $USER），然后重新登录。</translation></message>
<message><source>firmware-amd-graphics</source><translation>firmware-amd-graphics</translation></message>
<message><source>firmware-misc-nonfree</source><translation>firmware-misc-nonfree</translation></message>
<message><source>No kernel driver has taken it: install the package %1 or a newer kernel, and restart the computer.</source><translation>没有内核驱动接管它：请安装软件包 %1 或较新的内核，然后重启电脑。</translation></message>
<message><source>Install AMD's rocm-opencl-runtime; or the package mesa-opencl-icd, version 23.1 or later, and set RUSTICL_ENABLE=radeonsi.</source><translation>请安装 AMD 的 rocm-opencl-runtime；或安装 23.1 及以上版本的软件包 mesa-opencl-icd，并设置 RUSTICL_ENABLE=radeonsi。</translation></message>
<message><source>intel</source><translation>intel</translation></message>
<message><source>nvidia</source><translation>nvidia</translation></message>
<message><source>Install the package %1-opencl-icd.</source><translation>请安装软件包 %1-opencl-icd。</translation></message>
<message><source>the driver %1%2%3</source><translation>驱动 %1%2%3</translation></message>
<message><source>Compiling and testing kernels for %1</source><translation>正在为 %1 编译和测试内核</translation></message>
<message><source>is only one device</source><translation>只有一个设备</translation></message>
<message><source>there %1, and numbers start at 0</source><translation>%1，且编号从 0 开始</translation></message>
<message><source>are only %1 devices</source><translation>只有 %1 个设备</translation></message>
<message><source>%1 failed its test: %2</source><translation>%1 未通过测试：%2</translation></message>
<message><source>Update or remove that driver.</source><translation>请更新或移除该驱动。</translation></message>
<message><source>the CUDA backend is not installed here</source><translation>此处未安装 CUDA 后端</translation></message>
<message><source>Install the package glyphscope-cuda, or build with NVIDIA's nvcc on the PATH.</source><translation>请安装软件包 glyphscope-cuda，或在 PATH 中有 NVIDIA nvcc 的情况下构建。</translation></message>
<message><source>Install the runtime and cuBLASLt of the CUDA Toolkit that Glyphscope was built with.</source><translation>请安装构建 Glyphscope 时所用 CUDA Toolkit 的运行时和 cuBLASLt。</translation></message>
<message><source>there is no NVIDIA card, and no NVIDIA driver</source><translation>没有 NVIDIA 显卡，也没有 NVIDIA 驱动</translation></message>
<message><source>CUDA needs both. Other cards run through OpenCL.</source><translation>CUDA 两者都需要。其他显卡通过 OpenCL 运行。</translation></message>
<message><source>the driver %1 finds no device</source><translation>驱动 %1 未找到设备</translation></message>
<message><source>It may be for a card that is not here.</source><translation>它可能用于本机没有的显卡。</translation></message>
<message><source>Install the packages ocl-icd-libopencl1 and libclblast1.</source><translation>请安装软件包 ocl-icd-libopencl1 和 libclblast1。</translation></message>
<message><source>Reinstall or remove the driver %1%2</source><translation>请重新安装或移除驱动 %1%2</translation></message>
<message><source>Set TMPDIR to a folder that can be written.</source><translation>请将 TMPDIR 设为可写的文件夹。</translation></message>
<message><source>this build has no OpenCL backend</source><translation>此版本不含 OpenCL 后端</translation></message>
<message><source>Build it again with libclblast-dev installed.</source><translation>请在安装 libclblast-dev 后重新构建。</translation></message>
<message><source>no OpenCL driver offers the %1 card</source><translation>没有 OpenCL 驱动提供 %1 显卡</translation></message>
<message><source>no OpenCL driver is installed</source><translation>未安装 OpenCL 驱动</translation></message>
<message><source>The package pocl-opencl-icd runs OpenCL on the CPU.</source><translation>软件包 pocl-opencl-icd 可在 CPU 上运行 OpenCL。</translation></message>
<message><source>only the interpreter runs loops and branches</source><translation>只有解释器能运行循环和分支</translation></message>
<message><source>there is no such backend</source><translation>没有这个后端</translation></message>
<message><source>Documents and photos in Latin scripts, Chinese and Japanese</source><translation>拉丁字母、中文和日文的文档与照片</translation></message>
<message><source>The fastest; Latin scripts and Chinese</source><translation>最快；拉丁字母和中文</translation></message>
<message><source>The most accurate, and slower; Latin scripts, Chinese and Japanese</source><translation>最准确但较慢；拉丁字母、中文和日文</translation></message>
<message><source>The generation before; Chinese, English and Japanese</source><translation>上一代模型；中文、英文和日文</translation></message>
<message><source>Its large size; Chinese, English and Japanese</source><translation>上一代的大模型；中文、英文和日文</translation></message>
<message><source>Arabic, Persian and Urdu</source><translation>阿拉伯语、波斯语和乌尔都语</translation></message>
<message><source>Languages in Cyrillic script</source><translation>使用西里尔字母的语言</translation></message>
<message><source>Hindi, Marathi and Nepali</source><translation>印地语、马拉地语和尼泊尔语</translation></message>
<message><source>Russian, Ukrainian and Belarusian</source><translation>俄语、乌克兰语和白俄罗斯语</translation></message>
<message><source>English only</source><translation>仅英语</translation></message>
<message><source>Greek</source><translation>希腊语</translation></message>
<message><source>Korean</source><translation>韩语</translation></message>
<message><source>Languages in Latin script</source><translation>使用拉丁字母的语言</translation></message>
<message><source>Tamil</source><translation>泰米尔语</translation></message>
<message><source>Telugu</source><translation>泰卢固语</translation></message>
<message><source>Thai</source><translation>泰语</translation></message>
<message><source>People, vehicles, animals and household things: the 80 COCO classes</source><translation>人、车辆、动物和日常物品：COCO 的 80 个类别</translation></message>
<message><source>The 80 COCO classes, faster and less accurate than DETR</source><translation>COCO 的 80 个类别，比 DETR 快但准确度较低</translation></message>
<message><source>The 80 COCO classes, in very little time and space</source><translation>COCO 的 80 个类别，耗时和体积都很小</translation></message>
<message><source>Whatever you name in English, or show by an example</source><translation>您用英文命名或以示例展示的任何对象</translation></message>
<message><source>The outline of whatever you click</source><translation>您所点击的任何对象的轮廓</translation></message>
<message><source>The first Segment Anything, which takes four times as long for an image</source><translation>第一代 Segment Anything，处理一张图像的时间约为四倍</translation></message>
<message><source>The main subject of a photo: the 1,000 ImageNet classes</source><translation>照片的主体：ImageNet 的 1000 个类别</translation></message>
<message><source>Finds the tables on a page</source><translation>查找页面上的表格</translation></message>
<message><source>A page's blocks and their reading order</source><translation>页面的区块及其阅读顺序</translation></message>
<message><source>A page's blocks, without their order</source><translation>页面的区块，不含顺序</translation></message>
<message><source>A table's rows, columns, header and spanning cells</source><translation>表格的行、列、表头和合并单元格</translation></message>
<message><source>A table's cells, in little time and space</source><translation>表格的单元格，耗时少、体积小</translation></message>
</context>
</TS>