package dev.loopspec.internal.harness.loop;

import static java.util.Objects.requireNonNull;

import dev.loopspec.internal.harness.Subject;
import dev.loopspec.internal.harness.UnusableSubjectException;
import dev.loopspec.spi.EventLoop;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** Finds loops by the name of their class, or by {@link ServiceLoader}. */
public final class LoopClasses {
  private LoopClasses() {}

  /**
   * A class loader for the given class path, which may be empty. If a library is both on that class
   * path and in the kit, the version on the class path is used.
   */
  public static ClassLoader loader(String classPath) {
    List<URL> urls = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      if (!entry.isEmpty()) {
        filesOf(entry).forEach(file -> urls.add(urlOf(file)));
      }
    }
    return new URLClassLoader(urls.toArray(URL[]::new), EventLoop.class.getClassLoader()) {
      @Override
      protected synchronized Class<?> loadClass(String name, boolean resolve)
          throws ClassNotFoundException {
        String file = name.replace('.', '/') + ".class";
        if (name.startsWith("dev.loopspec.")
            || findResource(file) == null
            || ClassLoader.getPlatformClassLoader().getResource(file) != null) {
          return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
      }
    };
  }

  private static List<File> filesOf(String entry) {
    File file = new File(entry).getAbsoluteFile();
    File[] jars =
        file.getName().equals("*")
            ? requireNonNull(file.getParentFile())
                .listFiles((folder, name) -> name.endsWith(".jar"))
            : null;
    if (jars == null && !file.exists()) {
      throw new UnusableSubjectException("class path entry " + file + " does not exist", null);
    }
    return jars == null ? List.of(file) : Arrays.stream(jars).sorted().toList();
  }

  private static URL urlOf(File file) {
    try {
      return file.toURI().toURL();
    } catch (MalformedURLException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** The names of the loops that are registered as services. */
  public static List<String> registered(ClassLoader loader) {
    try {
      return ServiceLoader.load(EventLoop.class, loader).stream()
          .map(provider -> provider.type().getName())
          .toList();
    } catch (ServiceConfigurationError error) {
      throw new UnusableSubjectException(
          "cannot load a registered loop: " + error.getMessage(), error);
    }
  }

  /**
   * Returns a {@link Subject} that tests instances of the named loop class.
   *
   * @throws UnusableSubjectException if the class is missing, does not implement {@link EventLoop}
   *     or cannot be instantiated
   */
  public static Subject subject(String name, ClassLoader loader) {
    return LoopSubject.of(instances(name, loader, EventLoop.class, "a loop"));
  }

  /**
   * Returns a factory for instances of the named class. Each call of the factory also makes {@code
   * loader} the context class loader of the calling thread.
   */
  public static <T> Supplier<T> instances(
      String name, ClassLoader loader, Class<T> wanted, String noun) {
    return () -> {
      Thread.currentThread().setContextClassLoader(loader);
      return create(name, loader, wanted, noun);
    };
  }

  private static <T> T create(String name, ClassLoader loader, Class<T> wanted, String noun) {
    try {
      Class<?> type = Class.forName(name, true, loader);
      if (!wanted.isAssignableFrom(type)) {
        throw new UnusableSubjectException(
            name + " is not " + noun + ": it does not implement " + wanted.getName(), null);
      }
      var constructor = type.asSubclass(wanted).getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ClassNotFoundException missing) {
      throw new UnusableSubjectException(
          "class " + name + " was not found on the class path", missing);
    } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
      throw new UnusableSubjectException(name + " threw on creation: " + thrown.getCause(), thrown);
    } catch (ReflectiveOperationException unfit) {
      throw new UnusableSubjectException(
          name
              + " cannot be created: it must be a concrete class with a constructor that takes no arguments",
          unfit);
    } catch (LinkageError unloadable) {
      throw new UnusableSubjectException(name + " cannot be loaded: " + unloadable, unloadable);
    }
  }
}
