package dev.loopspec.internal.reference.hooks;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Inserts code (a "hook") at the start of a few JDK methods, so that they report each call to the
 * calling thread's {@link ThreadWatch}.
 *
 * <p>The JDK's classes cannot refer to ours. So the ThreadWatch is installed as the thread's
 * handler for uncaught exceptions, and a hook calls it through the JDK interface {@link
 * ObjIntConsumer}. On a thread with no ThreadWatch a hook does nothing, so tests that run in
 * parallel do not disturb each other.
 */
final class JdkHooks implements ClassFileTransformer {
  /** What a call to a hooked JDK method tells us. */
  enum Event {
    /** Work is about to go to another thread. */
    HANDS_OVER,
    /** Another thread is about to be woken. */
    WAKES,
    /** This thread is about to wait for another. */
    WAITS,
    /** A throwable is being created. */
    CREATES_THROWABLE,
    /** A stage is being attached to a future that is not complete yet. */
    ATTACHES_STAGE
  }

  /**
   * Says which methods to hook, and which event they report.
   *
   * @param owner the class that declares the methods
   * @param methods a regular expression that matches the start of a method's name plus descriptor
   */
  private record Hook(Event event, String owner, String methods) {}

  private static final String CONCURRENT = "java/util/concurrent/";
  private static final List<Hook> IN_EVERY_JDK =
      List.of(
          new Hook(Event.HANDS_OVER, "java/lang/Thread", "start\\("),
          new Hook(Event.HANDS_OVER, "java/util/Timer", "schedule"),
          new Hook(Event.HANDS_OVER, CONCURRENT + "ThreadPoolExecutor", "execute\\("),
          new Hook(Event.HANDS_OVER, CONCURRENT + "ScheduledThreadPoolExecutor", "schedule"),
          new Hook(
              Event.HANDS_OVER,
              CONCURRENT + "ForkJoinPool",
              "execute|invoke|schedule|submit[(W]|\\w+Submit\\("),
          new Hook(Event.HANDS_OVER, CONCURRENT + "ForkJoinTask", "fork\\("),
          new Hook(Event.WAKES, CONCURRENT + "locks/LockSupport", "unpark\\("),
          new Hook(
              Event.WAKES,
              CONCURRENT + "locks/AbstractQueuedSynchronizer$ConditionObject",
              "doSignal\\("),
          new Hook(
              Event.WAITS,
              CONCURRENT + "locks/LockSupport",
              "park\\(|park\\w+\\(Ljava/lang/Object;"),
          new Hook(Event.WAITS, CONCURRENT + "ForkJoinPool", "managedBlock\\("),
          new Hook(Event.WAITS, "java/lang/Object", "wait\\("),
          new Hook(Event.CREATES_THROWABLE, "java/lang/Throwable", "fillInStackTrace\\(\\)"),
          new Hook(Event.ATTACHES_STAGE, CONCURRENT + "CompletableFuture", "tryPushStack\\("));
  private static final List<Hook> IN_SOME_JDKS =
      List.of(
          new Hook(Event.HANDS_OVER, "java/lang/VirtualThread", "start\\("),
          new Hook(
              Event.HANDS_OVER,
              CONCURRENT + "CompletableFuture$ThreadPerTaskExecutor",
              "execute\\("),
          new Hook(Event.WAKES, "sun/nio/ch/EPollSelectorImpl", "wakeup\\("),
          new Hook(Event.WAKES, "sun/nio/ch/KQueueSelectorImpl", "wakeup\\("),
          new Hook(Event.WAKES, "sun/nio/ch/WEPollSelectorImpl", "wakeup\\("));

  private static @Nullable Instrumentation installed;

  private final Map<String, List<Hook>> byOwner =
      Stream.concat(IN_EVERY_JDK.stream(), IN_SOME_JDKS.stream())
          .collect(Collectors.groupingBy(Hook::owner));
  private final Set<Hook> applied = ConcurrentHashMap.newKeySet();

  private JdkHooks() {}

  /**
   * Adds the hooks, once for each JVM.
   *
   * @throws IllegalStateException if this JVM does not allow the hooks to be added
   */
  static synchronized Instrumentation install() {
    if (installed == null) {
      Instrumentation agent = attach();
      new JdkHooks().applyWith(agent);
      installed = agent;
    }
    return installed;
  }

  private static Instrumentation attach() {
    try {
      return ByteBuddyAgent.install();
    } catch (IllegalStateException refused) {
      throw new IllegalStateException(
          "The explorer needs a Java agent to notice other threads and swallowed assertions, and could not attach one to this JVM. Start the JVM with -javaagent: and the path of the loopspec-reference jar.",
          refused);
    }
  }

  private void applyWith(Instrumentation agent) {
    Class<?>[] classes =
        byOwner.keySet().stream()
            .map(name -> Class.forName(Object.class.getModule(), name.replace('/', '.')))
            .filter(Objects::nonNull)
            .toArray(Class<?>[]::new);
    agent.addTransformer(this, true);
    try {
      agent.retransformClasses(classes);
    } catch (UnmodifiableClassException error) {
      throw new IllegalStateException("The explorer cannot add its hooks to this JDK.", error);
    }
    // Check that every hook was added. The JVM ignores an exception from a transformer, so a
    // missing hook would otherwise go unnoticed.
    List<Hook> missing = IN_EVERY_JDK.stream().filter(hook -> !applied.contains(hook)).toList();
    if (!missing.isEmpty()) {
      throw new IllegalStateException(
          "This version of loopspec cannot explore on Java "
              + Runtime.version()
              + ", because it could not find the JDK methods that it has to watch: "
              + missing);
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] file) {
    List<Hook> hooks = loader == null && name != null ? byOwner.get(name) : null;
    if (hooks == null) {
      return null;
    }
    ClassNode type = ClassFiles.parse(file);
    List<Hook> found = new ArrayList<>();
    for (Hook hook : hooks) {
      Pattern pattern = Pattern.compile(hook.methods);
      for (MethodNode method : type.methods) {
        if (method.instructions.size() > 0
            && pattern.matcher(method.name + method.desc).lookingAt()) {
          method.instructions.insert(report(hook.event, method).instructions);
          found.add(hook);
        }
      }
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    byte[] changed = writer.toByteArray();
    applied.addAll(found);
    return changed;
  }

  /**
   * Generates the bytecode for {@code if (handler instanceof ObjIntConsumer watch)
   * watch.accept(subject, event)}.
   */
  private static MethodNode report(Event event, MethodNode method) {
    String watch = Type.getInternalName(ObjIntConsumer.class);
    MethodNode code = new MethodNode();
    Label end = new Label();
    loadHandler(code);
    code.visitTypeInsn(Opcodes.INSTANCEOF, watch);
    code.visitJumpInsn(Opcodes.IFEQ, end);
    loadHandler(code);
    code.visitTypeInsn(Opcodes.CHECKCAST, watch);
    loadSubject(code, method);
    code.visitIntInsn(Opcodes.BIPUSH, List.of(Event.values()).indexOf(event));
    code.visitMethodInsn(Opcodes.INVOKEINTERFACE, watch, "accept", "(Ljava/lang/Object;I)V", true);
    code.visitLabel(end);
    code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    // Add a NOP, because the original method may begin with a stack map frame, and two frames
    // cannot have the same offset.
    code.visitInsn(Opcodes.NOP);
    return code;
  }

  private static void loadHandler(MethodNode code) {
    String thread = Type.getInternalName(Thread.class);
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, thread, "currentThread", "()Ljava/lang/Thread;", false);
    code.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL,
        thread,
        "getUncaughtExceptionHandler",
        "()Ljava/lang/Thread$UncaughtExceptionHandler;",
        false);
  }

  /**
   * Generates the code that loads the object to report. That is the hooked method's first argument,
   * if the argument is an object. Otherwise it is {@code this}, or null in a static method.
   */
  private static void loadSubject(MethodNode code, MethodNode method) {
    boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
    if (method.desc.startsWith("(L")) {
      code.visitVarInsn(Opcodes.ALOAD, isStatic ? 0 : 1);
    } else if (isStatic) {
      code.visitInsn(Opcodes.ACONST_NULL);
    } else {
      code.visitVarInsn(Opcodes.ALOAD, 0);
    }
  }
}
