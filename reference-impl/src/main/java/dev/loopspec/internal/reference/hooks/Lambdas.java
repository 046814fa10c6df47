package dev.loopspec.internal.reference.hooks;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Recognises lambdas such as {@code () -> 1} and {@code result -> {}}, which touch no shared state
 * and so cannot take part in a race condition.
 */
public final class Lambdas {
  private static final Pattern BOXING =
      Pattern.compile("java/lang/\\w+\\.valueOf\\([ZBCSIJFD]\\).*");
  private static final Pattern JOINS_STRINGS =
      Pattern.compile("makeConcatWithConstants\\(([ZBCSIJFD]|Ljava/lang/String;)*\\).*");

  private static final ClassValue<Boolean> IS_INERT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.isHidden()
              && bodyOf(type)
                  .filter(
                      body -> Arrays.stream(body.instructions.toArray()).allMatch(Lambdas::isInert))
                  .isPresent();
        }
      };

  private Lambdas() {}

  /** Whether a function surely has no effect, and reads nothing that other code could change. */
  public static boolean isInert(Object function) {
    return IS_INERT.get(function.getClass());
  }

  private static boolean isInert(AbstractInsnNode node) {
    if (node instanceof MethodInsnNode call) {
      return BOXING.matcher(call.owner + "." + call.name + call.desc).matches();
    }
    if (node instanceof InvokeDynamicInsnNode call) {
      return JOINS_STRINGS.matcher(call.name + call.desc).matches();
    }
    boolean loadsConstantOrLocal = node.getOpcode() <= Opcodes.ALOAD;
    return loadsConstantOrLocal
        || (node.getOpcode() >= Opcodes.IRETURN && node.getOpcode() <= Opcodes.RETURN);
  }

  /**
   * Finds the method that holds a lambda's body. The lambda's class has no class file, but its
   * constant pool names that method.
   */
  private static Optional<MethodNode> bodyOf(Class<?> lambda) {
    try {
      for (String[] member : membersUsedBy(lambda)) {
        if (member[1].startsWith("lambda$")) {
          Class<?> owner =
              Class.forName(member[0].replace('/', '.'), false, lambda.getClassLoader());
          return ClassFiles.method(owner, member[1], member[2]);
        }
      }
      return Optional.empty();
    } catch (ReflectiveOperationException otherJdk) {
      // Treat the lambda as having an effect. The search is then larger than necessary, but misses
      // nothing.
      return Optional.empty();
    }
  }

  /** The class, name and descriptor of each field and method that a class refers to. */
  private static List<String[]> membersUsedBy(Class<?> type) throws ReflectiveOperationException {
    Set<Module> us = Set.of(Lambdas.class.getModule());
    JdkHooks.install()
        .redefineModule(
            Object.class.getModule(),
            Set.of(),
            Map.of("jdk.internal.access", us, "jdk.internal.reflect", us),
            Map.of(),
            Set.of(),
            Map.of());
    Object access =
        Class.forName("jdk.internal.access.SharedSecrets")
            .getMethod("getJavaLangAccess")
            .invoke(null);
    Object pool =
        Class.forName("jdk.internal.access.JavaLangAccess")
            .getMethod("getConstantPool", Class.class)
            .invoke(access, type);
    Method memberAt = pool.getClass().getMethod("getMemberRefInfoAt", int.class);
    List<String[]> members = new ArrayList<>();
    int size = (Integer) pool.getClass().getMethod("getSize").invoke(pool);
    for (int index = 1; index < size; index++) {
      try {
        members.add((String[]) memberAt.invoke(pool, index));
      } catch (InvocationTargetException otherKindOfConstant) {
        // This entry of the constant pool is not a field or a method, so skip it.
      }
    }
    return members;
  }
}
