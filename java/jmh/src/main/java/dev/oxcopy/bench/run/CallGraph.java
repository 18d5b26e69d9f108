package dev.oxcopy.bench.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The methods of oxcopy's, and the foreign downcalls, that each compilation of a JIT log names.
 * Stacks are sampled only at safepoints, so they miss short methods and critical downcalls, and
 * oxjit's report lists neither.
 */
final class CallGraph {
  private static final Pattern TASK = Pattern.compile("<task compile_id='(\\d+)'");
  private static final Pattern CLASS =
      Pattern.compile("<klass id='(\\d+)' name='([^']*oxcopy[^']*)'");
  private static final Pattern METHOD =
      Pattern.compile("<method id='\\d+' holder='(\\d+)' name='([^']*)'");

  private final Set<Integer> direct = new HashSet<>();

  /** The methods of oxcopy's that each compilation inlines or calls. */
  private final Map<Integer, Set<String>> callees = new HashMap<>();

  CallGraph(Path log) throws IOException {
    Map<String, String> classes = new HashMap<>();
    int task = -1;
    for (String line : Files.readAllLines(log, ISO_8859_1)) {
      Matcher match = TASK.matcher(line);
      if (match.lookingAt()) {
        task = Integer.parseInt(match.group(1));
        classes.clear();
      } else if (match.usePattern(CLASS).lookingAt()) {
        classes.put(match.group(1), match.group(2));
      } else if (match.usePattern(METHOD).lookingAt()) {
        if (match.group(2).equals("linkToNative")) {
          direct.add(task);
        } else if (classes.containsKey(match.group(1))) {
          String callee = classes.get(match.group(1)) + "::" + match.group(2);
          callees.computeIfAbsent(task, id -> new HashSet<>()).add(callee);
        }
      }
    }
  }

  Set<String> callees(int compilation) {
    return callees.getOrDefault(compilation, Set.of());
  }

  boolean hasDowncall(int compilation) {
    return direct.contains(compilation);
  }
}
