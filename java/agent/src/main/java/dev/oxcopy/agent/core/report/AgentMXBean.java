package dev.oxcopy.agent.core.report;

import java.util.List;

/** The agent in JMX, as {@code dev.oxcopy:type=Agent}. Clients need none of the agent's classes. */
public interface AgentMXBean {
  /** Whether the agent is taking a profile. */
  boolean isProfile();

  /** Each hook's state and counts. */
  List<HookCounts> getHooks();

  /** The report, as it would be written now. */
  String getReport();
}
