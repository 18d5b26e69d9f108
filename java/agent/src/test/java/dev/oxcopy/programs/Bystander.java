package dev.oxcopy.programs;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.logging.LogManager;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/** Prints what an application might notice of an agent. With an argument, it reads the MBean. */
public final class Bystander {
  /** As an application server has. It is chosen only if logging has not started. */
  public static final class OwnLogManager extends LogManager {}

  private Bystander() {}

  public static void main(String[] args) throws IOException, JMException, InterruptedException {
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    Path security = Files.writeString(Path.of("own.security"), "own=yes");
    System.setProperty("java.security.properties", security.toString());
    System.out.println(LogManager.getLogManager().getClass());
    System.out.println("own=" + Security.getProperty("own"));
    Files.delete(security);
    System.out.println(String.class.getModule().isOpen("java.lang", Bystander.class.getModule()));
    System.out.println(ClassLoader.getSystemResource("org/objectweb/asm/ClassReader.class"));
    System.out.println(Thread.activeCount() + " " + new Thread().getName());
    MBeanServerFactory.createMBeanServer();
    awaitAgent();
    System.out.println(MBeanServerFactory.findMBeanServer(null).size() + " MBean server");
    Work.run();
    if (args.length > 0) {
      MBeanServer server = ManagementFactory.getPlatformMBeanServer();
      ObjectName name = new ObjectName("dev.oxcopy:type=Agent");
      awaitAgent();
      System.out.println("JMX");
      for (CompositeData hook : (CompositeData[]) server.getAttribute(name, "Hooks")) {
        System.out.println(hook.get("name") + " " + hook.get("state") + " " + hook.get("bytes"));
      }
      System.out.println(server.getAttribute(name, "Report"));
    }
  }

  /** Lets the agent finish registering its MBean, if it has begun. */
  private static void awaitAgent() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("oxcopy-agent-jmx")) {
        thread.join();
      }
    }
  }
}
