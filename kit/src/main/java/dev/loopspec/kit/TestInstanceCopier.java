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

  /** A new instance for each original, except where the class asks JUnit for a single instance. */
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

  /** Extensions run only once for the whole search, so the copy shares what they have injected. */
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
