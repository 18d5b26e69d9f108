package dev.oxcopy.bench.utf8;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.TextFolder;
import java.util.List;

/** {@code Utf8} beside the JDK, Netty, Guava and bare {@code simdutf}. */
public final class Utf8Suite {
  private static final String HEAP = "256m";
  private static final String BARE = "bare simdutf";
  private static final String BARE_NOTE =
      " Bare simdutf is one JNI call on native memory, with no copy and no allocation.";

  private Utf8Suite() {}

  public static List<Table> tables() {
    String russian = "text=" + TextFolder.nameOr("wikipedia-russian", "russian");
    return List.of(
        texts(new Table("utf8-encode", "Utf8.encode to a new array", NewObjectBench.class))
            .peer("getBytes", "getBytes")
            .ours("encode", "Utf8"),
        texts(new Table("utf8-decode", "Utf8.decode", NewObjectBench.class))
            .peer("newString", "new String")
            .ours("decode", "Utf8")
            .peer("bareDecode", BARE)
            .note("16k", BARE_NOTE.strip())
            .skip((column, row) -> column.label().equals(BARE) && !row.containsValue("16k")),
        shortTexts(
                new Table("utf8-short-encode", "Utf8.encode of short text", NewObjectBench.class))
            .peer("getBytes", "getBytes")
            .ours("encode", "Utf8"),
        shortTexts(
                new Table("utf8-short-decode", "Utf8.decode of short text", NewObjectBench.class))
            .peer("newString", "new String")
            .ours("decode", "Utf8")
            .publishedOn(21, 25),
        new Table("utf8-streams", "Utf8.newDecoder and newEncoder", StreamBench.class)
            .note("One call between heap buffers, replacing errors.")
            .peer("jdk", "UTF_8's coder")
            .ours("ours", "Utf8's")
            .rows("direction=decode,encode", russian + ",ascii", "chars=4k")
            .paired(),
        new Table("utf8-into", "Utf8.encode into an array or a buffer", EncodeIntoBench.class)
            .note("Netty and the reused CharsetEncoder write to an array." + BARE_NOTE)
            .peer("getBytes", "getBytes and a copy")
            .peer("netty", "Netty writeUtf8")
            .peer("charsetEncoder", "CharsetEncoder")
            .ours("intoArray", "Utf8, array")
            .ours("intoDirect", "Utf8, direct buffer")
            .peer("bareEncode", BARE)
            .rows(russian, "chars=1k")
            .touchedHeap(HEAP)
            .withAllocation()
            .paired(),
        new Table("utf8-length", "Utf8.encodedLength", ScanBench.class)
            .peer("guavaLength", "Guava")
            .ours("encodedLength", "Utf8")
            .rows(russian, "chars=1k")
            .paired(),
        new Table("utf8-valid", "Utf8.isValid", ScanBench.class)
            .note("The text is valid." + BARE_NOTE)
            .peer("guavaValid", "Guava")
            .ours("isValid", "Utf8")
            .peer("bareValid", BARE)
            .rows(russian, "chars=1k")
            .paired());
  }

  /** Three scripts of the published corpus, or every text of any other folder. */
  private static Table texts(Table table) {
    if (TextFolder.has("wikipedia-russian")
        && TextFolder.has("lipsum-korean")
        && TextFolder.has("wikipedia-french-latin1")) {
      table
          .rows("text=wikipedia-russian", "chars=1k")
          .extraRows("text=lipsum-korean", "chars=1k")
          .extraRows("text=wikipedia-french-latin1", "chars=16k");
    } else {
      table.rows("text=" + TextFolder.namesOr("korean,chinese,russian,french"), "chars=1k");
    }
    return table
        .note("The case is the text and its length in chars.")
        .note("french", "French is stored as Latin1.")
        .rows("text=ascii", "chars=1k")
        .touchedHeap(HEAP)
        .publishedOn(17, 21, 25);
  }

  private static Table shortTexts(Table table) {
    return table
        .note("Words are drawn at random from model-written prose.")
        .note("emoji", "Emoji is English chat.")
        .rows("text=korean", "chars=8")
        .rows("text=ascii,emoji", "chars=8,128")
        .paired()
        .touchedHeap(HEAP);
  }
}
