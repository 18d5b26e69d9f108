package dev.oxcopy.bench.utf8;

import dev.oxcopy.bench.Table;
import dev.oxcopy.bench.TextFolder;
import java.util.List;
import java.util.Map;

/** {@code Utf8} beside the JDK, Netty, Guava and bare {@code simdutf}. */
public final class Utf8Suite {
  private static final String SCRIPTS =
      "text=" + TextFolder.namesOr("korean,chinese,russian,french");
  private static final String HEAP = "256m";
  private static final String BARE = "bare simdutf";
  private static final String BARE_NOTE =
      " Bare simdutf is one JNI call on native memory, with no copy and no allocation.";

  private Utf8Suite() {}

  public static List<Table> tables() {
    return List.of(
        withEveryText(new Table("utf8-encode", "Utf8.encode to a new array", NewObjectBench.class))
            .note(
                "The case is the text and its length in chars. French is stored as Latin1; errors"
                    + " is all lone surrogates.")
            .peer("getBytes", "getBytes")
            .ours("encode", "Utf8"),
        withEveryText(new Table("utf8-decode", "Utf8.decode", NewObjectBench.class))
            .note(
                "The same texts. In errors every byte is malformed, and in ff it is 0xFF."
                    + BARE_NOTE)
            .peer("newString", "new String")
            .ours("decode", "Utf8")
            .peer("bareDecode", BARE)
            .rows("text=ff", "chars=1k")
            .skip((column, row) -> column.label().equals(BARE) && !isMain(row)),
        withShortTexts(
                new Table("utf8-short-encode", "Utf8.encode of short text", NewObjectBench.class))
            .peer("getBytes", "getBytes")
            .ours("encode", "Utf8"),
        withShortTexts(
                new Table("utf8-short-decode", "Utf8.decode of short text", NewObjectBench.class))
            .peer("newString", "new String")
            .ours("decode", "Utf8"),
        new Table("utf8-streams", "Utf8.newDecoder and newEncoder", StreamBench.class)
            .note("One call between heap buffers, replacing errors.")
            .peer("jdk", "UTF_8's coder")
            .ours("ours", "Utf8's")
            .rows("direction=decode,encode", SCRIPTS + ",ascii", "chars=4k"),
        new Table("utf8-into", "Utf8.encode into an array or a buffer", EncodeIntoBench.class)
            .note(
                "Netty and the reused CharsetEncoder write to an array. After each score come the"
                    + " bytes that a call allocates."
                    + BARE_NOTE)
            .peer("getBytes", "getBytes and a copy")
            .peer("netty", "Netty writeUtf8")
            .peer("charsetEncoder", "CharsetEncoder")
            .ours("intoArray", "Utf8, array")
            .ours("intoDirect", "Utf8, direct buffer")
            .peer("bareEncode", BARE)
            .rows(SCRIPTS, "chars=1k,16k")
            .skip(
                (column, row) ->
                    row.get("chars").equals("16k")
                        && column.method().matches("netty|charsetEncoder"))
            .touchedHeap(HEAP)
            .withAllocation(),
        new Table("utf8-length", "Utf8.encodedLength", ScanBench.class)
            .peer("guavaLength", "Guava")
            .ours("encodedLength", "Utf8")
            .rows(SCRIPTS, "chars=1k"),
        new Table("utf8-valid", "Utf8.isValid", ScanBench.class)
            .note("The text is valid." + BARE_NOTE)
            .peer("guavaValid", "Guava")
            .ours("isValid", "Utf8")
            .peer("bareValid", BARE)
            .rows(SCRIPTS, "chars=1k"));
  }

  private static Table withEveryText(Table table) {
    return table
        .rows(SCRIPTS, "chars=1k,16k")
        .rows("text=ascii,errors", "chars=1k")
        .touchedHeap(HEAP);
  }

  private static Table withShortTexts(Table table) {
    return table
        .note("Words are drawn at random from model-written prose; emoji is English chat.")
        .rows("text=korean", "chars=8,32,64")
        .rows("text=ascii,emoji", "chars=8,128")
        .paired()
        .touchedHeap(HEAP);
  }

  private static boolean isMain(Map<String, String> row) {
    return row.get("chars").equals("16k");
  }
}
