package dev.loopspec.internal.reference.hooks;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads class files with the ASM library. */
final class ClassFiles {
  private static final int MAJOR_VERSION_AT = 6;

  private static final ClassValue<List<MethodNode>> METHODS =
      new ClassValue<>() {
        @Override
        protected List<MethodNode> computeValue(Class<?> type) {
          try (InputStream file =
              type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return file == null ? List.of() : parse(file.readAllBytes()).methods;
          } catch (IOException error) {
            throw new UncheckedIOException(error);
          }
        }
      };

  private ClassFiles() {}

  /**
   * Parses a class file. ASM refuses files from a Java version that it does not know, so the
   * version number is lowered first.
   */
  static ClassNode parse(byte[] file) {
    ByteBuffer copy = ByteBuffer.wrap(file.clone());
    short version = copy.getShort(MAJOR_VERSION_AT);
    ClassNode node = new ClassNode();
    new ClassReader(copy.putShort(MAJOR_VERSION_AT, (short) Opcodes.V17).array()).accept(node, 0);
    node.version = (node.version & 0xFFFF_0000) | version;
    return node;
  }

  /**
   * The bytecode of a method. Returns empty for a class that was generated at run time, which has
   * no class file.
   */
  static Optional<MethodNode> method(Class<?> owner, String name, String descriptor) {
    return METHODS.get(owner).stream()
        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
        .findFirst();
  }
}
