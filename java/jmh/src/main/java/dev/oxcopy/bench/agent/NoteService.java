package dev.oxcopy.bench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A small JSON service on loopback, which knows nothing of oxcopy. It stores each note that is
 * posted, and answers with the stored note. Bodies pass through strings, as in many frameworks. It
 * prints its port, and ends when its standard input does.
 */
public final class NoteService {
  /** What is posted. */
  public record Note(int id, String text) {}

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<Integer, Note> NOTES = new ConcurrentHashMap<>();

  private NoteService() {}

  public static void main(String[] args) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/notes", NoteService::post);
    server.start();
    System.out.println(server.getAddress().getPort());
    System.in.readAllBytes();
    server.stop(0);
  }

  private static void post(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      Note note = JSON.readValue(body, Note.class);
      NOTES.put(note.id(), note);
      byte[] answer = JSON.writeValueAsString(NOTES.get(note.id())).getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, answer.length);
      exchange.getResponseBody().write(answer);
    }
  }
}
