package dev.oxcopy.agent.core.report;

/** What a profile notes of the calls, beyond their number, size and time. */
public record Census(TextCensus texts, CopyCensus copies) {}
