package dev.oxcopy.agent.core.report;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the agent has to tell, at one moment.
 *
 * @param noLibrary why Rust can't be used, or null if it can
 * @param sitesByClass how many calls that copy were rewritten in each class
 * @param texts empty unless this is a profile, as are the {@code copySites}
 * @param failure the last error that made a hook leave a call to the JDK
 */
public record Snapshot(
    boolean profile,
    @Nullable String noLibrary,
    int encodeFrom,
    int decodeFrom,
    int encodeWideFrom,
    int decodeWideFrom,
    Map<Kind, List<HookCounts>> hooksByKind,
    List<String> patterns,
    Map<String, Integer> sitesByClass,
    List<TextCensus.Row> texts,
    List<CopyCensus.Row> copySites,
    @Nullable Throwable failure) {
  List<HookCounts> hooks() {
    return hooksByKind.values().stream().flatMap(List::stream).toList();
  }
}
