package dev.oxcopy.agent;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;

/** {@code java -jar oxcopy-agent.jar PID [OPTIONS]}: loads the agent into a running JVM. */
public final class Attach {
  private Attach() {}

  public static void main(String[] args) throws URISyntaxException {
    if (args.length > 0 && List.of(args[args.length - 1].split(",", -1)).contains(Options.HELP)) {
      System.out.println(Catalog.help());
      return;
    }
    if (args.length < 1 || args.length > 2 || !args[0].matches("[0-9]+")) {
      fail(
          """
          usage: java -javaagent:oxcopy-agent.jar[=OPTIONS] ...   starts a JVM with the agent
             or: java -jar oxcopy-agent.jar PID [OPTIONS]         loads it into a running one
          """
              + Options.USAGE);
    }
    String pid = args[0];
    File jar = new File(Attach.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try {
      String options = args.length == 2 ? checked(args[1]) : "";
      // An attach starts with SIGQUIT, which would end a process that is no JVM.
      if (VirtualMachine.list().stream().noneMatch(jvm -> jvm.id().equals(pid))) {
        fail("process " + pid + " is not among the JVMs that jps lists.");
      }
      VirtualMachine jvm = VirtualMachine.attach(pid);
      try {
        jvm.loadAgent(jar.getPath(), options);
      } finally {
        jvm.detach();
      }
      System.out.println("Loaded. If a hook is not live, that JVM's standard error says why.");
    } catch (IllegalArgumentException e) {
      fail(e.getMessage() + "\n" + Options.USAGE);
    } catch (AttachNotSupportedException
        | AgentLoadException
        | AgentInitializationException
        | IOException e) {
      fail("can't attach to process " + pid + ": " + e.getMessage());
    }
  }

  /** The other JVM has a working directory of its own, so a report's path is made absolute. */
  private static String checked(String options) {
    List<String> absolute = new ArrayList<>();
    for (String option : options.split(",", -1)) {
      boolean isReport = !Catalog.checked(new Options(option)).reports().isEmpty();
      absolute.add(
          isReport
              ? "report=" + new File(option.substring("report=".length())).getAbsolutePath()
              : option);
    }
    return String.join(",", absolute);
  }

  private static void fail(String message) {
    Stderr.say(message);
    System.exit(1);
  }
}
