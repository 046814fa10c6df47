package dev.loopspec.kit;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Makes new instances of a test's class, and of the classes around it if it is {@code @Nested}. */
final class TestInstanceCopier {
  private final ExtensionContext context;
  private final Map<Class<?>, List<Field>> fields = new HashMap<>();

  TestInstanceCopier(ExtensionContext context) {
    this.context = context;
  }

  /** The instances that JUnit has made, the outermost first. */
  List<Object> originals() {
    return context.getRequiredTestInstances().getAllInstances();
  }

  /**
   * Creates a new instance for each of the {@link #originals}. If a class has the {@code PER_CLASS}
   * lifecycle, its original instance is reused instead.
   */
  List<Object> fresh() throws IllegalAccessException {
    List<Object> instances = new ArrayList<>();
    Object outer = null;
    for (Object original : originals()) {
      outer = isShared(original.getClass()) ? original : copy(original, outer);
      instances.add(outer);
    }
    return instances;
  }

  private boolean isShared(Class<?> type) {
    return Stream.iterate(context, Objects::nonNull, inner -> inner.getParent().orElse(null))
        .anyMatch(
            level ->
                level.getTestClass().equals(Optional.of(type))
                    && level
                        .getTestInstanceLifecycle()
                        .equals(Optional.of(TestInstance.Lifecycle.PER_CLASS)));
  }

  /**
   * Creates a new instance of the original's class. JUnit's extensions inject values only into the
   * original, and not into each copy. So the copy takes the original's value for each field that
   * has an annotation, or that the constructor has left null.
   */
  private Object copy(Object original, @Nullable Object outer) throws IllegalAccessException {
    Constructor<?> constructor =
        Arrays.stream(original.getClass().getDeclaredConstructors())
            .filter(one -> !one.isSynthetic())
            .findFirst()
            .orElseThrow();
    Object copy = context.getExecutableInvoker().invoke(constructor, outer);
    for (Field field :
        fields.computeIfAbsent(original.getClass(), TestInstanceCopier::instanceFieldsOf)) {
      if (field.getAnnotations().length > 0 || field.get(copy) == null) {
        field.set(copy, field.get(original));
      }
    }
    return copy;
  }

  private static List<Field> instanceFieldsOf(Class<?> type) {
    return ReflectionSupport.findFields(
        type,
        field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible(),
        HierarchyTraversalMode.TOP_DOWN);
  }
}
