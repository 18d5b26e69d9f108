package dev.oxcopy.programs;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.logging.LogManager;
import javax.management.JMException;
import javax.management.MBeanServer;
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
    Work.run();
    if (args.length > 0) {
      MBeanServer server = ManagementFactory.getPlatformMBeanServer();
      ObjectName name = new ObjectName("dev.oxcopy:type=Agent");
      for (int tries = 0; tries < 2000 && !server.isRegistered(name); tries++) {
        Thread.sleep(10);
      }
      System.out.println("JMX");
      for (CompositeData hook : (CompositeData[]) server.getAttribute(name, "Hooks")) {
        System.out.println(hook.get("name") + " " + hook.get("state") + " " + hook.get("bytes"));
      }
      System.out.println(server.getAttribute(name, "Report"));
    }
  }
}
