package dev.oxcopy.programs.apps;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.slf4j.LoggerFactory;

/** Logs to a file, flushing each line as logback does by default, and rolls the file to gzip. */
final class Logback implements Program {
  private final RollingFileAppender<ILoggingEvent> appender = new RollingFileAppender<>();
  private final Logger log;
  private final List<Event> events;
  private final List<String> messages;
  private final Path archive;

  Logback(Data data, Path own) {
    events = data.events(2000, 120);
    messages =
        events.stream()
            .map(e -> e.user() + " got " + e.status() + " from " + e.service() + ": " + e.text())
            .toList();
    archive = own.resolve("app.1.log.gz");

    LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
    PatternLayoutEncoder encoder = new PatternLayoutEncoder();
    encoder.setContext(context);
    encoder.setCharset(UTF_8);
    encoder.setPattern("%d %-5level [%thread] %logger{36} - %msg%n");
    encoder.start();
    appender.setContext(context);
    appender.setFile(own.resolve("app.log").toString());
    appender.setEncoder(encoder);
    FixedWindowRollingPolicy rolling = new FixedWindowRollingPolicy();
    rolling.setContext(context);
    rolling.setParent(appender);
    rolling.setFileNamePattern(own.resolve("app.%i.log.gz").toString());
    rolling.setMaxIndex(1);
    rolling.start();
    SizeBasedTriggeringPolicy<ILoggingEvent> trigger = new SizeBasedTriggeringPolicy<>();
    trigger.setContext(context);
    trigger.start();
    appender.setRollingPolicy(rolling);
    appender.setTriggeringPolicy(trigger);
    appender.start();
    log = context.getLogger("com.example.shop.RequestLog");
    log.setLevel(ch.qos.logback.classic.Level.INFO);
    log.setAdditive(false);
    log.addAppender(appender);
  }

  @Override
  public void run() {
    for (Event e : events) {
      log.info("{} got {} from {}: {}", e.user(), e.status(), e.service(), e.text());
    }
    // Each round rolls once, so that all rounds are alike. Every byte is compressed once either
    // way.
    appender.rollover();
  }

  @Override
  public int check() throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(archive))) {
      String text = new String(in.readAllBytes(), UTF_8);
      return Program.require(
          messages, text.lines().map(line -> line.substring(line.indexOf(" - ") + 3)).toList());
    }
  }
}
