package dev.oxcopy.internal.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.oxcopy.Intrinsics;
import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import dev.oxcopy.Subject;
import dev.oxcopy.Utf8;
import dev.oxcopy.testing.Fork;
import dev.oxcopy.testing.Isolated;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirDeletionStrategy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the library comes from, and what happens when it can't be had. */
@Tag(Fork.TAG)
class LoaderTest {
  private static final String FILE = System.mapLibraryName("oxcopy");
  private static final String ENTRY = "dev/oxcopy/native/" + Bundled.platform() + "/" + FILE;
  private static final String MAC_DEFAULT = "/System/Library/Java/Extensions:/usr/lib/java:.";

  // Windows can't delete a library or a jar that a class loader of this JVM still has open.
  @TempDir(deletionStrategy = TempDirDeletionStrategy.IgnoreFailures.class)
  Path temp;

  /** Prints the status and a routed copy's result, and nothing else. */
  public static final class ShowStatus {
    public static void main(String[] args) {
      if (args.length > 0) {
        Thread.currentThread().interrupt();
      }
      long[] big = new long[4 << 20];
      big[0] = 7;
      Intrinsics.arraycopy(big, 0, big, 1, big.length - 1);
      System.out.print(
          Oxcopy.status() + "\nresult " + big[1] + ", interrupted " + Thread.interrupted());
    }
  }

  /** Prints the status, and waits to be killed. */
  public static final class Linger {
    public static void main(String[] args) throws IOException {
      System.out.println(Oxcopy.status());
      System.in.read();
    }
  }

  /** Loads a copy of the library by hand before oxcopy starts, and another afterwards. */
  public static final class LoadCopies {
    public static void main(String[] files) {
      System.load(files[0]);
      String text = "한글".repeat(500);
      Utf8.encode(text);
      System.load(files[1]);
      System.out.println("same " + Utf8.decode(Utf8.encode(text)).equals(text));
      ShowStatus.main(new String[0]);
    }
  }

  @Test
  void copiesThatOtherCodeLoadsChangeNothing() throws IOException {
    Path before = Files.write(temp.resolve(FILE), library());
    Path after = Files.write(temp.resolve("second-" + FILE), library());
    List<String> flags = List.of("-Djava.library.path=" + temp);
    assertThat(Fork.run(LoadCopies.class, flags, before + "", after + "").success())
        .contains("same true", "from java.library.path", "long UTF-8: in Rust", "result 7");
  }

  @Test
  @EnabledForJreRange(maxVersion = 23)
  void underASecurityManagerTheRoutedClassFallsBack() {
    assertThat(status("-Djava.security.manager"))
        .contains("no native library", "access denied", "result 7");
  }

  @Test
  void theJarWorksAlonePrintsNothingAndLeavesNothing() {
    assertThat(status("-Doxcopy.tmpdir=" + temp))
        .startsWith("oxcopy " + Build.VERSION + ": kernel")
        .contains("from the jar")
        .doesNotContain("note:", "failed")
        .endsWith("result 7, interrupted false");
    status("-Doxcopy.tmpdir=" + temp);
    // Windows keeps the last copy until the next start.
    assertThat(temp.toFile().list()).hasSize(OS.WINDOWS.isCurrentOs() ? 1 : 0);
  }

  @Test
  void aLibraryInTheWorkingDirectoryIsLoadedOnlyIfThatWasAskedFor() throws IOException {
    Files.write(temp.resolve(FILE), library());
    List<String> byDefault =
        OS.LINUX.isCurrentOs() ? List.of("-Djava.library.path=" + MAC_DEFAULT) : List.of();
    assertThat(Fork.exec(Fork.command(ShowStatus.class, byDefault), temp).success())
        .contains("from the jar");
    List<String> asked = List.of("-Djava.library.path=.");
    assertThat(Fork.exec(Fork.command(ShowStatus.class, asked), temp).success())
        .contains("from java.library.path");
  }

  @Test
  void anInterruptedThreadLoadsItAndStaysInterrupted() {
    assertThat(Fork.run(ShowStatus.class, List.of(), "interrupt").success())
        .isEqualTo(status().replace("interrupted false", "interrupted true"));
  }

  @Test
  void thePropertyComesBeforeTheLibraryPathAndThatBeforeTheJar() throws IOException {
    Path named = Files.write(temp.resolve("named-" + FILE), library());
    Files.write(temp.resolve(FILE), library());
    String path = "-Djava.library.path=" + temp;
    assertThat(status(path)).contains("from java.library.path, by System.loadLibrary");
    assertThat(status(path, "-Doxcopy.library=" + named)).contains("from " + named);
  }

  @Test
  void aLibraryOfAnotherVersionIsPassedOver() throws IOException {
    String other = Build.VERSION.replaceAll("\\d", "9");
    String bytes = new String(library(), StandardCharsets.ISO_8859_1);
    Files.writeString(
        temp.resolve(FILE), bytes.replace(Build.VERSION, other), StandardCharsets.ISO_8859_1);
    assertThat(status("-Djava.library.path=" + temp))
        .contains("from the jar", "result 7")
        .contains("the native library is version " + other + " but the jar is version ");
  }

  @Test
  void aStrangerOfTheSameNameIsPassedOverUnlessItIsNamed() throws IOException {
    Path jdkLibraries = Path.of(System.getProperty("sun.boot.library.path"));
    Path file = Files.copy(jdkLibraries.resolve(System.mapLibraryName("rmi")), temp.resolve(FILE));
    assertThat(status("-Djava.library.path=" + temp))
        .contains("from the jar", "not oxcopy's library");
    assertThat(status("-Doxcopy.library=" + file))
        .contains("no native library: oxcopy.library is", "not oxcopy's library", "result 7");
  }

  @Test
  void aBundledLibraryThatIsRefusedIsNotBlamedOnTheFolder() throws IOException {
    String other = Build.VERSION.replaceAll("\\d", "9");
    Path jar = jarWith("dev/oxcopy/internal/load/Binding.class", Build.VERSION, other);
    assertThat(new Isolated(Map.of(), jar.toUri().toURL()).status().toString())
        .contains("the library in the jar", "the jar is version " + other)
        .doesNotContain("noexec", "oxcopy.tmpdir");
  }

  @Test
  void aLibraryThatTheApplicationLoadedItselfIsUsedWithNoCopy() throws IOException {
    Path before = Files.write(temp.resolve(FILE), library());
    List<String> flags =
        List.of("-Djava.library.path=" + temp, "-Doxcopy.tmpdir=" + temp.resolve("absent"));
    assertThat(Fork.run(LoadCopies.class, flags, before + "", before + "").success())
        .contains("same true", "by System.loadLibrary");
  }

  @Test
  void aNamedFileThatIsMissingOrNoLibraryIsCalledThat() throws IOException {
    Path file = temp.resolve(FILE);
    assertThat(failure(Map.of("oxcopy.library", file + ""))).contains("no such file as " + file);
    Files.writeString(file, "not a library\n".repeat(20));
    assertThat(status("-Doxcopy.library=" + file))
        .contains("no native library: oxcopy.library is", file + ": ")
        .doesNotContain("oxcopy.tmpdir");
  }

  @Test
  void aFolderThatTakesNoCopyIsBlamedRatherThanTheNamedFile() throws IOException {
    String named = Files.write(temp.resolve(FILE), library()).toString();
    Isolated owner = new Isolated(Map.of("oxcopy.library", named));
    assertThat(failure(Map.of("oxcopy.library", named, "oxcopy.tmpdir", temp + "/absent")))
        .contains("oxcopy.tmpdir must be a folder", "absent")
        .doesNotContain("oxcopy.library");
    assertThat(owner.status("isNativeAvailable")).isEqualTo(true);
  }

  @Test
  void aDamagedJarIsNotBlamedOnTheFolder() throws IOException {
    Path jar = jarWith(ENTRY, "", "");
    byte[] bytes = Files.readAllBytes(jar);
    // The first mention of the entry is its own header, and its deflated data follows closely.
    int data = new String(bytes, StandardCharsets.ISO_8859_1).indexOf(ENTRY) + ENTRY.length();
    Arrays.fill(bytes, data, data + 4096, (byte) -1);
    Files.write(jar, bytes);
    assertThat(failure(Map.of(), jar))
        .contains("the library in the jar can't be read", "ZipException")
        .doesNotContain("oxcopy.tmpdir");
  }

  @Test
  void aBundledLibraryThatWasFilteredAsTextIsCalledDamaged() throws IOException {
    Path jar = jarWith(ENTRY, "\u00ff", "\u00ef\u00bf\u00bd");
    assertThat(failure(Map.of(), jar))
        .contains("the library in the jar is damaged")
        .doesNotContain("oxcopy.tmpdir");
  }

  @Test
  void classesThatWereRenamedWithoutTheirStringsAreCalledThat() throws IOException {
    Path jar =
        jarWith("dev/oxcopy/internal/load/NativeClasses.class", "dev.oxcopy.", "old.oxcopy.");
    assertThat(failure(Map.of(), jar))
        .contains("classes were renamed")
        .doesNotContain("oxcopy.tmpdir", "oxcopy.library");
  }

  @Test
  void aFailedSelfTestFallsBack() throws IOException {
    Path jar = jarWith("dev/oxcopy/internal/load/Library.class", "caf\u00c3\u00a9", "cafes");
    assertThat(new Isolated(Map.of(), jar.toUri().toURL()).status().toString())
        .contains("no native library: the library failed its self-test");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ro", "noexec"})
  @EnabledOnOs(OS.LINUX)
  void anUnfitFolderIsNamedAndTheRoutedClassFallsBack(String option) {
    // The mount lives in a namespace that ends with the JVM.
    String script =
        "unshare -rm sh -c 'mount -t tmpfs -o $0 none \"$1\" && shift && \"$@\"' \"$@\"";
    List<String> command = new ArrayList<>(List.of("sh", "-c", script, "sh", option, temp + ""));
    command.add("env");
    assumeTrue(Fork.exec(command).exitCode() == 0, "this user may have a mount namespace");
    command.addAll(java(ShowStatus.class));
    assertThat(Fork.exec(command).success())
        .contains("no native library", "oxcopy.tmpdir must be a folder", temp + "", "result 7");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a loaded file can't be deleted")
  void jvmsThatStartAtOnceEachLoadACopyAndLeaveNothingWhenKilled() throws Exception {
    List<Process> jvms = new ArrayList<>();
    try {
      for (int i = 0; i < 3; i++) {
        jvms.add(new ProcessBuilder(java(Linger.class)).redirectErrorStream(true).start());
      }
      for (Process jvm : jvms) {
        assertThat(jvm.inputReader().readLine()).contains("from the jar");
      }
    } finally {
      jvms.forEach(jvm -> jvm.toHandle().destroyForcibly());
    }
    for (Process jvm : jvms) {
      assertThat(jvm.waitFor()).isEqualTo(128 + 9);
    }
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "no POSIX permissions")
  void onlyTheOwnerCanEnterTheFolderOfTheCopy() throws IOException {
    try (PrivateCopy copy = new PrivateCopy(temp, null, FILE)) {
      assertThat(Files.getPosixFilePermissions(copy.file().getParent()))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  void aLibraryWhoseMethodsDisagreeIsRefused() throws IOException {
    Path jar = jarWith("dev/oxcopy/internal/copy/StringNatives.class", "getChars0", "getChars9");
    assertThat(new Isolated(Map.of(), jar.toUri().toURL()).status().toString())
        .contains("no native library", "getChars0");
  }

  @Test
  void everyNativeMethodThatJavaDeclaresIsRegistered() throws Exception {
    String log = status("-verbose:jni");
    List<String> declared = new ArrayList<>();
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(Isolated.JAR.toURI()));
        Stream<Path> files = Files.walk(jar.getPath("dev"))) {
      for (String file :
          files.map(Path::toString).filter(name -> name.endsWith(".class")).toList()) {
        Class<?> type =
            Class.forName(
                file.replace(".class", "").replace('/', '.'), false, getClass().getClassLoader());
        Stream.of(type.getDeclaredMethods())
            .filter(method -> Modifier.isNative(method.getModifiers()) && type != Binding.class)
            .forEach(
                method ->
                    declared.add(
                        "Registering JNI native method "
                            + type.getName()
                            + "."
                            + method.getName()
                            + "]"));
      }
    }
    assertThat(declared).isNotEmpty().allMatch(log::contains);
  }

  @Test
  void twoClassLoadersEachLoadTheNamedFile() throws IOException {
    Path named = Files.write(temp.resolve(FILE), library());
    Path link = Files.createLink(temp.resolve("link-" + FILE), named);
    List<Isolated> loaders =
        Stream.of(named, named, link)
            .map(file -> new Isolated(Map.of("oxcopy.library", file.toString())))
            .toList();
    new Subject("", loaders.get(1).twin(NativeIntrinsics.class))
        .arraycopy(new byte[1 << 16], 0, new byte[1 << 16], 0, 1 << 16);
    assertThat(loaders).allMatch(loader -> loader.status("isNativeAvailable").equals(true));
    assertThat(loaders).map(Isolated::copiedBytes).containsExactly(0L, 65536L, 0L);
  }

  @Test
  void whatAKilledJvmLeftIsSweptButNothingElse() throws IOException {
    FileTime old = FileTime.from(Instant.now().minusSeconds(3600));
    Path abandoned = Files.createDirectory(temp.resolve("oxcopy-lib-1"));
    Path inUse = Files.createDirectory(temp.resolve("oxcopy-lib-2"));
    Path foreign = Files.createDirectory(temp.resolve("other"));
    for (Path folder : List.of(abandoned, inUse, foreign)) {
      Files.createFile(folder.resolve(FILE));
    }
    Files.setLastModifiedTime(abandoned, old);
    Files.setLastModifiedTime(foreign, old);
    // Making a link takes a privilege on Windows.
    if (!OS.WINDOWS.isCurrentOs()) {
      Files.createSymbolicLink(temp.resolve("oxcopy-lib-3"), foreign);
    }
    try (PrivateCopy copy = new PrivateCopy(temp, null, FILE)) {
      assertThat(abandoned).as("before loading can fail").doesNotExist();
      assertThat(copy.file().getParent()).exists();
    }
    assertThat(inUse.resolve(FILE)).exists();
    assertThat(foreign.resolve(FILE)).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"os.arch", "os.name"})
  void anUnknownPlatformFallsBack(String property) {
    assertThat(new Isolated(Map.of(property, "z80")).status().toString())
        .contains("the jar has no library for", "z80", "oxcopy.library");
  }

  @Test
  @EnabledForJreRange(minVersion = 24)
  void deniedNativeAccessFallsBackAndNamesTheFlag() {
    String classPath = System.getProperty("java.class.path");
    assertThat(
            Fork.java(
                    List.of(
                        "--illegal-native-access=deny",
                        "-cp",
                        classPath,
                        ShowStatus.class.getName()))
                .success())
        .contains("no native library", "--enable-native-access=ALL-UNNAMED", "result 7");
  }

  @Test
  void aRuntimeWithOnlyTheBaseModuleStillCopies() {
    assertThat(status("--limit-modules=java.base"))
        .contains("from the jar", "long UTF-8: in Rust", "Sizes and DeepCopy: ready", "result 7");
  }

  /** Why the library does not load with these properties, from the real jar or a changed one. */
  private static String failure(Map<String, String> properties, Path... jar) throws IOException {
    URL url = jar.length == 0 ? Isolated.JAR : jar[0].toUri().toURL();
    return (String) ((Optional<?>) new Isolated(properties, url).status("failure")).orElseThrow();
  }

  private static String status(String... flags) {
    return Fork.run(ShowStatus.class, List.of(flags)).success();
  }

  /** The command that runs {@code main} with its copy of the library in {@link #temp}. */
  private List<String> java(Class<?> main) {
    return Fork.command(main, List.of("-Doxcopy.tmpdir=" + temp));
  }

  private static byte[] library() throws IOException {
    try (InputStream in = Oxcopy.class.getResourceAsStream("/" + ENTRY)) {
      return in.readAllBytes();
    }
  }

  /** A copy of the jar, with one text in one class replaced by another of the same length. */
  private Path jarWith(String entry, String from, String to) throws IOException {
    Path copy = temp.resolve("changed.jar");
    try (InputStream in = Isolated.JAR.openStream()) {
      Files.copy(in, copy);
    }
    try (FileSystem jar = FileSystems.newFileSystem(copy)) {
      String text = Files.readString(jar.getPath(entry), StandardCharsets.ISO_8859_1);
      Files.writeString(jar.getPath(entry), text.replace(from, to), StandardCharsets.ISO_8859_1);
    }
    return copy;
  }
}
