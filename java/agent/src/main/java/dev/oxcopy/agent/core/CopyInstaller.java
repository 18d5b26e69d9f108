package dev.oxcopy.agent.core;

import dev.oxcopy.agent.Stderr;
import dev.oxcopy.agent.core.rewrite.ClassPattern;
import dev.oxcopy.agent.core.rewrite.CopyRewriter;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Rewrites the copies of the classes that match a pattern, as they load or are retransformed. */
final class CopyInstaller implements Transformer {
  private static final ClassLoader OWN_LOADER = CopyInstaller.class.getClassLoader();

  /** Generated classes could otherwise grow the list without end. */
  private static final int MOST_LISTED = 10_000;

  /** Those of the JDK's classes that copy whole buffers. Rewriting all would take seconds. */
  private static final List<String> SURVEYED =
      List.of("java.nio.HeapByteBuffer", "java.io.ByteArray*Stream");

  private static final ClassLoader PLATFORM_LOADER = ClassLoader.getPlatformClassLoader();

  private final Map<String, String> hooks;
  private final boolean survey;
  private volatile List<ClassPattern> patterns = List.of();
  private final Map<String, Integer> sitesByClass = new ConcurrentHashMap<>();
  private final AtomicInteger complained = new AtomicInteger();

  /**
   * Rewrites two samples and drops the results. That loads what rewriting needs, which must not
   * happen inside the loading of one of those very classes.
   *
   * @param hooks as for {@link CopyRewriter#rewrite}
   * @param survey whether to take, for a profile, the application's classes and a few of the JDK's
   */
  CopyInstaller(Map<String, String> hooks, boolean survey) throws IOException, AnalyzerException {
    this.hooks = hooks;
    this.survey = survey;
    for (Class<?> sample : List.of(ArrayList.class, BufferedInputStream.class)) {
      CopyRewriter.rewrite(classFile(sample), hooks);
    }
  }

  /** Adds patterns, and returns the loaded classes that must be retransformed for them. */
  List<Class<?>> add(List<String> texts, Instrumentation instrumentation) throws IOException {
    List<ClassPattern> added = new ArrayList<>();
    for (String text : survey && patterns.isEmpty() ? SURVEYED : texts) {
      added.add(new ClassPattern(text));
    }
    List<ClassPattern> all = new ArrayList<>(patterns);
    all.addAll(added);
    // The first match loads the matcher's own needs, again outside any other class's loading.
    matches(all, null, "");
    patterns = List.copyOf(all);
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (instrumentation.isModifiableClass(type)
          && matches(added, type.getClassLoader(), type.getName().replace('.', '/'))
          && mayCopy(type)) {
        loaded.add(type);
      }
    }
    return loaded;
  }

  List<String> patterns() {
    return patterns.stream().map(ClassPattern::toString).distinct().toList();
  }

  /** How many calls were replaced in each class. */
  Map<String, Integer> sitesByClass() {
    return new TreeMap<>(sitesByClass);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (name == null || !matches(patterns, loader, name)) {
      return null;
    }
    try {
      CopyRewriter.Result result = CopyRewriter.rewrite(classFile, hooks);
      if (result == null) {
        return null;
      }
      if (sitesByClass.size() < MOST_LISTED) {
        sitesByClass.put(name.replace('/', '.'), result.sites());
      }
      return result.classFile();
    } catch (AnalyzerException | RuntimeException e) {
      refused(name.replace('/', '.'), e);
      return null;
    }
  }

  @Override
  public void refused(Class<?> type, Throwable cause) {
    refused(type.getName(), cause);
  }

  /** Only the first is told of. */
  private void refused(String className, Throwable cause) {
    sitesByClass.remove(className);
    if (complained.getAndSet(1) == 0) {
      Stderr.say(
          "the JDK's own copies run in " + className + ", which can't be rewritten: " + cause);
    }
  }

  private boolean matches(List<ClassPattern> patterns, @Nullable ClassLoader loader, String name) {
    if (!OWN_LOADER.equals(loader) && CopyRewriter.mayRewrite(name)) {
      if (survey && loader != null && !PLATFORM_LOADER.equals(loader)) {
        return !name.startsWith("dev/oxcopy/agent/");
      }
      for (int i = 0; i < patterns.size(); i++) {
        if (patterns.get(i).matches(name)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Reading one of the JDK's classes is far quicker than retransforming it in vain. */
  private static boolean mayCopy(Class<?> type) throws IOException {
    byte[] classFile = type.getClassLoader() == null ? classFile(type) : new byte[0];
    return classFile.length == 0 || CopyRewriter.makesCopies(classFile);
  }

  /** Empty for a generated class. */
  private static byte[] classFile(Class<?> type) throws IOException {
    String resource = type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getModule().getResourceAsStream(resource)) {
      return in == null ? new byte[0] : in.readAllBytes();
    }
  }
}
