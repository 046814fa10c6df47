package dev.loopspec.programs;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.OptionalInt;

/** The shop's stock, in an embedded H2 database. Every method blocks. */
final class Stock implements AutoCloseable {
  private final Connection connection;

  Stock() throws SQLException {
    connection = DriverManager.getConnection("jdbc:h2:mem:");
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE stock (item VARCHAR PRIMARY KEY, amount INT)");
      statement.execute("INSERT INTO stock VALUES ('tea', 12), ('coffee', 7)");
    }
  }

  synchronized OptionalInt amountOf(String item) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("SELECT amount FROM stock WHERE item = ?")) {
      query.setString(1, item);
      try (ResultSet rows = query.executeQuery()) {
        return rows.next() ? OptionalInt.of(rows.getInt(1)) : OptionalInt.empty();
      }
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
