package dev.loopspec.internal.reference.hooks;

import java.lang.StackWalker.StackFrame;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Decides whether a failed assertion is about to be caught on purpose, or merely swallowed.
 *
 * <p>A catch block catches the failure on purpose if it names {@code AssertionError} or a subclass,
 * or if it is inside a method such as {@code assertThrows}. The {@code catch (Throwable)} inside a
 * future merely swallows the failure.
 */
final class CatchBlocks {
  private static final Pattern EXPECTS_A_THROW =
      Pattern.compile("((assert|expect)Throws|catchThrowable|assertFails|shouldThrow).*");

  private CatchBlocks() {}

  /** Whether a stack frame is inside a try block that catches this error on purpose. */
  static boolean expect(StackFrame frame, Throwable error) {
    if (frame.getDeclaringClass().getClassLoader() == null) {
      return false;
    }
    boolean mayCatchAnything = EXPECTS_A_THROW.matcher(frame.getMethodName()).matches();
    Set<String> types = new HashSet<>();
    for (Class<?> type = error.getClass(); type != null; type = type.getSuperclass()) {
      if (mayCatchAnything || !isGeneral(type)) {
        types.add(Type.getInternalName(type));
      }
    }
    return ClassFiles.method(
            frame.getDeclaringClass(), frame.getMethodName(), frame.getDescriptor())
        .stream()
        .anyMatch(
            method ->
                method.tryCatchBlocks.stream()
                    .anyMatch(
                        block ->
                            types.contains(block.type)
                                && covers(method, block, frame.getLineNumber())
                                && !alwaysThrows(block)));
  }

  private static boolean isGeneral(Class<?> type) {
    return type.isAssignableFrom(Error.class) || type.isAssignableFrom(RuntimeException.class);
  }

  /**
   * Whether a try block contains a method call on the given line. It compares line numbers and not
   * bytecode offsets, because a coverage tool changes the offsets.
   */
  private static boolean covers(MethodNode method, TryCatchBlockNode block, int wantedLine) {
    int line = 0;
    boolean isInside = false;
    for (AbstractInsnNode node : method.instructions) {
      line = node instanceof LineNumberNode number ? number.line : line;
      isInside = node == block.start || (isInside && node != block.end);
      if (isInside && line == wantedLine && node instanceof MethodInsnNode) {
        return true;
      }
    }
    return false;
  }

  private static boolean alwaysThrows(TryCatchBlockNode block) {
    for (AbstractInsnNode node = block.handler; node != null; node = node.getNext()) {
      int opcode = node.getOpcode();
      if (opcode == Opcodes.ATHROW) {
        return true;
      }
      if (node instanceof JumpInsnNode
          || (opcode >= Opcodes.TABLESWITCH && opcode <= Opcodes.RETURN)) {
        break;
      }
    }
    return false;
  }
}
