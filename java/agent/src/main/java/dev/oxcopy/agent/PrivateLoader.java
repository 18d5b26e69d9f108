package dev.oxcopy.agent;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.security.AllPermission;
import java.security.CodeSource;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads the rest of the agent, ASM and oxcopy from a folder of the agent's jar. The JVM puts that
 * jar on the class path, where they would clash with an application's own versions.
 */
final class PrivateLoader extends ClassLoader {
  static final String CORE = "dev.oxcopy.agent.core.";

  // build.gradle lays the jar out. The suffix keeps class path scanners away.
  private static final String FOLDER = "META-INF/oxcopy-agent/";
  private static final String CLASS_SUFFIX = ".bin";

  static {
    registerAsParallelCapable();
  }

  private static @Nullable PrivateLoader instance;

  private final File file;
  private final ZipFile jar;
  private final ProtectionDomain domain;

  static synchronized PrivateLoader get() throws IOException, URISyntaxException {
    if (instance == null) {
      instance = new PrivateLoader();
    }
    return instance;
  }

  private PrivateLoader() throws IOException, URISyntaxException {
    super("oxcopy-agent", getPlatformClassLoader());
    file = findJar();
    jar = new ZipFile(file);
    Permissions all = new Permissions();
    all.add(new AllPermission());
    // Coverage tools leave alone a class that has no code source.
    domain = new ProtectionDomain(null, all);
  }

  private static File findJar() throws IOException, URISyntaxException {
    CodeSource source = PrivateLoader.class.getProtectionDomain().getCodeSource();
    if (source != null) {
      return new File(source.getLocation().toURI());
    }
    // The jar is on the boot class path too, whose classes have no code source.
    URLConnection own = PrivateLoader.class.getResource("PrivateLoader.class").openConnection();
    return new File(((JarURLConnection) own).getJarFileURL().toURI());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (name.startsWith("dev.oxcopy.agent.") && !name.startsWith(CORE)) {
      return Class.forName(name, false, PrivateLoader.class.getClassLoader());
    }
    boolean nested = Loading.isUnderWay();
    Loading.setUnderWay(true);
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = in.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length, domain);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    } finally {
      Loading.setUnderWay(nested);
    }
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    ZipEntry entry = entry(name);
    try {
      return entry == null ? null : jar.getInputStream(entry);
    } catch (IOException e) {
      return null;
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    ZipEntry entry = entry(name);
    try {
      return entry == null ? null : URI.create("jar:" + file.toURI() + "!/" + entry).toURL();
    } catch (MalformedURLException e) {
      return null;
    }
  }

  /**
   * Refuses to search, so that oxcopy goes on to the library in the jar. The JVM gives a library to
   * one class loader only, and one on {@code java.library.path} is the application's.
   */
  @Override
  protected String findLibrary(String name) {
    throw new UnsupportedOperationException("the agent's class loader has no library path");
  }

  private @Nullable ZipEntry entry(String name) {
    return jar.getEntry(FOLDER + (name.endsWith(".class") ? name + CLASS_SUFFIX : name));
  }
}
