package dev.oxcopy.programs.apps;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Loads records into an indexed table of H2's, in memory, and looks each one up. */
final class Database implements Program {
  private final Connection db = DriverManager.getConnection("jdbc:h2:mem:");
  private final List<Event> events;
  private final List<String> expected;
  private final List<String> selected = new ArrayList<>();

  Database(Data data) throws SQLException {
    events = data.events(2000, 200);
    expected = events.stream().map(Event::text).toList();
    execute("create table events(id int primary key, login varchar, status int, body varchar)");
    execute("create index on events(login)");
    db.setAutoCommit(false);
  }

  @Override
  public void run() throws SQLException {
    execute("truncate table events");
    try (PreparedStatement insert = db.prepareStatement("insert into events values(?, ?, ?, ?)")) {
      for (Event event : events) {
        insert.setInt(1, event.id());
        insert.setString(2, event.user());
        insert.setInt(3, event.status());
        insert.setString(4, event.text());
        insert.executeUpdate();
      }
    }
    db.commit();
    selected.clear();
    try (PreparedStatement select = db.prepareStatement("select body from events where id = ?")) {
      for (Event event : events) {
        select.setInt(1, event.id());
        try (ResultSet rows = select.executeQuery()) {
          while (rows.next()) {
            selected.add(rows.getString(1));
          }
        }
      }
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = db.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public int check() {
    return Program.require(expected, selected);
  }
}
