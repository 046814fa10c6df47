package dev.loopspec.programs.races;

import static org.junit.jupiter.api.Assertions.assertFalse;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.loopspec.kit.EveryOrder;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * Caffeine AsyncLoadingCache. revoke() invalidates the entry and then deletes the grant in a task.
 * A check that loads before the deletion caches the old roles, so the user keeps access after the
 * revocation has been confirmed. Fix: invalidate after the deletion.
 */
@SuppressWarnings("FutureReturnValueIgnored")
class AccessRevocation {
  static class Access {
    final Map<String, Set<String>> grants = new ConcurrentHashMap<>();
    final AsyncLoadingCache<String, Set<String>> roles;
    final Executor pool;

    Access(Executor pool) {
      this.pool = pool;
      roles =
          Caffeine.newBuilder()
              .maximumSize(10_000)
              .executor(pool)
              .buildAsync(user -> grants.getOrDefault(user, Set.of()));
    }

    CompletableFuture<Boolean> has(String user, String role) {
      return roles.get(user).thenApply(held -> held.contains(role));
    }

    CompletableFuture<Void> revoke(String user) {
      roles.synchronous().invalidate(user);
      return CompletableFuture.runAsync(() -> grants.remove(user), pool);
    }
  }

  static class FixedAccess extends Access {
    FixedAccess(Executor pool) {
      super(pool);
    }

    @Override
    CompletableFuture<Void> revoke(String user) {
      return CompletableFuture.runAsync(() -> grants.remove(user), pool)
          .thenRun(() -> roles.synchronous().invalidate(user));
    }
  }

  void scenario(Access access) {
    access.grants.put("sam", Set.of("admin"));
    CompletableFuture<Void> revoked = access.revoke("sam");
    access.has("sam", "admin"); // A concurrent request, for which either answer is right.
    revoked
        .thenCompose(done -> access.has("sam", "admin"))
        .thenAccept(allowed -> assertFalse(allowed, "still an admin after the revocation"));
  }

  @EveryOrder
  void racy(Executor pool) {
    scenario(new Access(pool));
  }

  @EveryOrder
  void fixed(Executor pool) {
    scenario(new FixedAccess(pool));
  }
}
