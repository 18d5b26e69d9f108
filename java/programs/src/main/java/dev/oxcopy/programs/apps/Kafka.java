package dev.oxcopy.programs.apps;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Packs string messages into gzip batches as a producer does, and reads them as a consumer does.
 */
final class Kafka implements Program {
  private static final String TOPIC = "events";

  /** The producer's default {@code batch.size}. */
  private static final int BATCH_BYTES = 16_384;

  private final StringSerializer serializer = new StringSerializer();
  private final StringDeserializer deserializer = new StringDeserializer();
  private final List<Event> events;
  private final List<String> sent = new ArrayList<>();
  private final List<String> received = new ArrayList<>();

  Kafka(Data data) throws Exception {
    events = data.events(1000, 400);
    for (Event event : events) {
      sent.add(JsonLines.JSON.writeValueAsString(event));
    }
  }

  @Override
  public void run() {
    received.clear();
    MemoryRecordsBuilder batch = newBatch();
    for (Event event : events) {
      byte[] key = serializer.serialize(TOPIC, event.user());
      byte[] value = serializer.serialize(TOPIC, sent.get(event.id()));
      if (!batch.hasRoomFor(event.time(), key, value, Record.EMPTY_HEADERS)) {
        consume(batch.build());
        batch = newBatch();
      }
      batch.append(event.time(), key, value);
    }
    consume(batch.build());
  }

  private static MemoryRecordsBuilder newBatch() {
    return MemoryRecords.builder(
        ByteBuffer.allocate(BATCH_BYTES), Compression.gzip().build(), TimestampType.CREATE_TIME, 0);
  }

  private void consume(MemoryRecords records) {
    for (var batch : records.batches()) {
      batch.ensureValid();
      for (Record record : batch) {
        received.add(deserializer.deserialize(TOPIC, null, record.value()));
      }
    }
  }

  @Override
  public int check() {
    return Program.require(sent, received);
  }
}
