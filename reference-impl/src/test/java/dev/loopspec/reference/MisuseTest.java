package dev.loopspec.reference;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopspec.reference.io.TcpServer;
import dev.loopspec.reference.io.TcpSocket;
import dev.loopspec.reference.promise.Promise;
import dev.loopspec.reference.promise.Resolvers;
import dev.loopspec.spi.Handle;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class MisuseTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private final ReferenceLoop loop = new ReferenceLoop();

  @Test
  void everyCallFromAnotherThreadFailsAndNamesBothThreads() {
    loop.run(
        () -> {
          for (Map.Entry<String, Runnable> call : calls()) {
            CompletableFuture<Void> stray =
                CompletableFuture.runAsync(
                    call.getValue(), task -> new Thread(task, "stray").start());
            assertEquals(
                call.getKey()
                    + " was called on thread \"stray\", but the loop runs on \""
                    + Thread.currentThread().getName()
                    + "\"; hand results over with executor, whenComplete or startIo",
                assertThrows(CompletionException.class, stray::join).getCause().getMessage());
          }
          loop.exit();
        });
  }

  private List<Map.Entry<String, Runnable>> calls() {
    Handle timer = loop.setTimeout(() -> {}, HOUR);
    Handle immediate = loop.setImmediate(() -> {});
    Handle rejection = loop.reject(new IllegalStateException());
    Watch watch = assertDoesNotThrow(() -> loop.watch(DatagramChannel.open(), () -> {}, () -> {}));
    Resolvers<String> pending = Promise.withResolvers(loop);
    TcpServer server =
        TcpServer.listen(
            loop, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), TcpSocket::close);
    TcpSocket socket = TcpSocket.connect(loop, server.address());
    return List.of(
        Map.entry("setTimeout", () -> loop.setTimeout(() -> {}, HOUR)),
        Map.entry("setInterval", () -> loop.setInterval(() -> {}, HOUR)),
        Map.entry("setImmediate", () -> loop.setImmediate(() -> {})),
        Map.entry("nextTick", () -> loop.nextTick(() -> {})),
        Map.entry("queueMicrotask", () -> loop.queueMicrotask(() -> {})),
        Map.entry("queuePending", () -> loop.queuePending(() -> {})),
        Map.entry("queueClose", () -> loop.queueClose(() -> {})),
        Map.entry("startIo", () -> loop.startIo(() -> {})),
        Map.entry("runBlocking", () -> loop.runBlocking(() -> 1, result -> {})),
        Map.entry("whenComplete", () -> loop.whenComplete(new CompletableFuture<>(), result -> {})),
        Map.entry("onError", () -> loop.onError(error -> {})),
        Map.entry("exit", loop::exit),
        Map.entry("cancel", timer::cancel),
        Map.entry("refresh", timer::refresh),
        Map.entry("unref", timer::unref),
        Map.entry("cancel", immediate::cancel),
        Map.entry("ref", immediate::ref),
        Map.entry("unref", immediate::unref),
        Map.entry("cancel", rejection::cancel),
        Map.entry("await", () -> watch.await(true, false)),
        Map.entry("setRef", () -> watch.setRef(false)),
        Map.entry("scratch", watch::scratch),
        Map.entry("close", () -> watch.close(() -> {})),
        Map.entry("resolve", () -> pending.resolve("")),
        Map.entry("a method of Promise", () -> pending.promise().then(value -> value)),
        Map.entry("close", server::close),
        Map.entry("write", () -> socket.write(ByteBuffer.allocate(1))),
        Map.entry("end", socket::end),
        Map.entry("close", socket::close));
  }

  @Test
  void callsOutsideRunSayWhatIsWrong() {
    assertRefused(
        "nextTick was called before the loop was running; call it from the callback given to run",
        () -> loop.nextTick(() -> {}));
    loop.run(() -> {});
    assertRefused("nextTick was called after the loop had ended", () -> loop.nextTick(() -> {}));
    assertRefused(
        "run was called before; a loop runs once, so make a new one", () -> loop.run(() -> {}));
  }

  @Test
  void aClosedLoopDoesNotRun() {
    loop.close();
    assertRefused("run was called on a closed loop", () -> loop.run(() -> {}));
  }

  @Test
  void aNullCallbackFailsAtTheCall() {
    loop.run(
        () ->
            assertEquals(
                "setImmediate was given null",
                assertThrows(NullPointerException.class, () -> loop.setImmediate(null))
                    .getMessage()));
  }

  private static void assertRefused(String message, Runnable call) {
    assertEquals(message, assertThrows(IllegalStateException.class, call::run).getMessage());
  }

  @Test
  void anErrorHandlerThatThrowsEndsTheLoopWithoutTheExitHandler() {
    List<String> ran = new ArrayList<>();
    ReferenceLoop failing = new ReferenceLoop();
    assertThrows(
        CompletionException.class,
        () ->
            failing.run(
                () -> {
                  failing.onExit(() -> ran.add("exit"));
                  failing.onError(
                      error -> {
                        ran.add("caught");
                        throw new IllegalStateException("again");
                      });
                  throw new IllegalStateException("boom");
                }));
    assertEquals(List.of("caught"), ran);
  }
}
