package dev.loopspec.programs.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.util.concurrent.FluentFuture;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListeningScheduledExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import dev.loopspec.kit.EveryOrder;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Guava withTimeout. Connecting is two tasks, open and log in. A timeout between them cancels the
 * login, and nobody closes the connection that is already open. Fix: let the connecting finish, and
 * close the connection if it comes too late.
 */
@SuppressWarnings("FutureReturnValueIgnored")
class ConnectTimeout {
  static class Database {
    final AtomicInteger open = new AtomicInteger();

    class Connection implements AutoCloseable {
      Connection() {
        open.incrementAndGet();
      }

      Connection logIn() {
        return this;
      }

      String query(String sql) {
        return "1";
      }

      @Override
      public void close() {
        open.decrementAndGet();
      }
    }

    Connection connect() {
      return new Connection();
    }
  }

  static class HealthCheck {
    static final Duration LIMIT = Duration.ofSeconds(5);
    final Database database;
    final ListeningScheduledExecutorService pool;

    HealthCheck(Database database, ScheduledExecutorService pool) {
      this.database = database;
      this.pool = MoreExecutors.listeningDecorator(pool);
    }

    ListenableFuture<String> status() {
      ListenableFuture<Database.Connection> connecting =
          Futures.transform(pool.submit(database::connect), Database.Connection::logIn, pool);
      return FluentFuture.from(limit(connecting))
          .transform(
              connection -> {
                try (connection) {
                  return connection.query("select 1").equals("1") ? "UP" : "BROKEN";
                }
              },
              pool)
          .catching(TimeoutException.class, late -> "DOWN", MoreExecutors.directExecutor());
    }

    ListenableFuture<Database.Connection> limit(ListenableFuture<Database.Connection> connecting) {
      return Futures.withTimeout(connecting, LIMIT, pool);
    }
  }

  static class FixedHealthCheck extends HealthCheck {
    FixedHealthCheck(Database database, ScheduledExecutorService pool) {
      super(database, pool);
    }

    @Override
    ListenableFuture<Database.Connection> limit(ListenableFuture<Database.Connection> connecting) {
      return FluentFuture.from(Futures.nonCancellationPropagating(connecting))
          .withTimeout(LIMIT, pool)
          .catchingAsync(
              TimeoutException.class,
              late -> {
                connecting.addListener(() -> Futures.getUnchecked(connecting).close(), pool);
                throw late;
              },
              MoreExecutors.directExecutor());
    }
  }

  Database database;
  ListenableFuture<String> status;

  @BeforeEach
  void setUp() {
    database = new Database();
  }

  @AfterEach
  void noConnectionLeaks() throws Exception {
    assertTrue(Set.of("UP", "DOWN").contains(Futures.getDone(status)));
    assertEquals(0, database.open.get());
  }

  @EveryOrder
  void racy(ScheduledExecutorService pool) {
    status = new HealthCheck(database, pool).status();
  }

  @EveryOrder
  void fixed(ScheduledExecutorService pool) {
    status = new FixedHealthCheck(database, pool).status();
  }
}
