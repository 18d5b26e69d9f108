package dev.oxcopy.agent.core.report;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the agent has to tell, at one moment.
 *
 * @param profile the verdict and what it rests on, or null unless this is a profile
 * @param thresholds the sizes from which each replacement that is on takes a call, in words
 * @param sitesByClass how many calls that copy were rewritten in each class
 * @param failure the last error that made a hook leave a call to the JDK
 */
public record Snapshot(
    @Nullable String profile,
    List<HookCounts> hooks,
    Map<String, String> thresholds,
    List<String> patterns,
    Map<String, Integer> sitesByClass,
    @Nullable Throwable failure) {}
