package dev.oxcopy.agent.core.report;

import dev.oxcopy.agent.Startup;
import dev.oxcopy.agent.Stderr;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Registers the MBean once someone else has started the platform's MBean server, as a console does
 * when it connects. If the agent started it, that would also start {@code java.util.logging} before
 * the application had chosen its log manager.
 */
public final class JmxWatch implements ClassFileTransformer, Runnable {
  /** The JDK holds this lock while it makes the platform's server, and for no other server. */
  private final Object platformLock = Bean.platformLock();

  private final Instrumentation instrumentation;
  private final Supplier<Snapshot> source;
  private final AtomicInteger seen = new AtomicInteger();
  private final Thread registrar;

  private JmxWatch(Instrumentation instrumentation, Supplier<Snapshot> source) {
    this.instrumentation = instrumentation;
    this.source = source;
    // Made here, so that it inherits nothing from the application's thread that will start it.
    registrar = Startup.thread(this, "oxcopy-agent-jmx");
  }

  public static void install(Instrumentation instrumentation, Supplier<Snapshot> source) {
    if (ModuleLayer.boot().findModule("java.management").isEmpty()) {
      return;
    }
    JmxWatch watch = new JmxWatch(instrumentation, source);
    instrumentation.addTransformer(watch, true);
    if (Bean.serverExists(watch.platformLock)) {
      watch.serverSeen();
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    // The second package serves when the application has made a server of its own before.
    if (name != null
        && (name.startsWith("com/sun/jmx/mbeanserver/") || name.startsWith("sun/management/"))
        && Thread.holdsLock(platformLock)) {
      serverSeen();
    }
    return null;
  }

  private void serverSeen() {
    if (seen.getAndSet(1) == 0) {
      registrar.start();
    }
  }

  @Override
  public void run() {
    try {
      instrumentation.removeTransformer(this);
      new Bean(source).register();
    } catch (RuntimeException | Error e) {
      Stderr.say("the MBean could not be registered: " + e);
    }
  }

  /** A class of its own, so that the outer one links in a runtime that has no JMX. */
  private record Bean(Supplier<Snapshot> source) implements AgentMXBean {
    static Object platformLock() {
      return ManagementFactory.class;
    }

    /** Waits for a half-made server. The platform's is known by its beans. */
    static boolean serverExists(Object platformLock) {
      List<MBeanServer> servers;
      synchronized (platformLock) {
        servers = MBeanServerFactory.findMBeanServer(null);
      }
      for (MBeanServer server : servers) {
        if (List.of(server.getDomains()).contains("java.lang")) {
          return true;
        }
      }
      return false;
    }

    void register() {
      try {
        ManagementFactory.getPlatformMBeanServer()
            .registerMBean(this, new ObjectName("dev.oxcopy:type=Agent"));
      } catch (JMException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public boolean isProfile() {
      return source.get().profile() != null;
    }

    @Override
    public List<HookCounts> getHooks() {
      return source.get().hooks();
    }

    @Override
    public String getReport() {
      return Report.of(source.get());
    }
  }
}
