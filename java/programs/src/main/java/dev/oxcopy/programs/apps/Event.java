package dev.oxcopy.programs.apps;

/** A record of a service, with a text that a user wrote. The time is in epoch milliseconds. */
public record Event(int id, long time, String service, String user, int status, String text) {}
