package io.podledger.e2e.frozen;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javassist.ClassPool;
import javassist.CtBehavior;
import javassist.CtClass;
import javassist.CtField;
import javassist.CtMember;
import javassist.NotFoundException;
import javassist.bytecode.ClassFile;

/** The Java API that the promise covers, as a jar of classes with no code in them. It runs on any release's jars. */
final class JavaApi {
    private static final String INTERNAL = "io.podledger.model.internal.Internal";

    private JavaApi() {}

    /** Takes the jar to write. */
    public static void main(String[] arguments) throws IOException, NotFoundException {
        write(Path.of(arguments[0]));
    }

    static void write(Path jar) throws IOException, NotFoundException {
        List<String> names = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("io.podledger").stream()
                        .filter(type -> !type.getPackageName().matches(".*\\.(internal|e2e)\\b.*")
                                && !isMarkedInternal(type)
                                && isVisible(type.reflect()))
                        .map(JavaClass::getName)
                        .sorted()
                        .toList();
        var pool = new ClassPool(true);
        try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (String name : names) {
                out.putNextEntry(new JarEntry(name.replace('.', '/') + ".class"));
                declarations(pool.get(name)).write(new DataOutputStream(out));
            }
        }
    }

    private static ClassFile declarations(CtClass type) {
        ClassFile file = type.getClassFile();
        for (CtField field : type.getDeclaredFields()) {
            if (!isPromised(field)) {
                file.getFields().remove(field.getFieldInfo());
            }
        }
        for (CtBehavior code : type.getDeclaredBehaviors()) {
            code.getMethodInfo().removeCodeAttribute();
            if (!isPromised(code) || takesAnInternalComponent(code)) {
                file.getMethods().remove(code.getMethodInfo());
            }
        }
        file.removeAttribute("BootstrapMethods");
        file.removeAttribute("Record");
        file.compact();
        return file;
    }

    private static boolean isPromised(CtMember member) {
        return (Modifier.isPublic(member.getModifiers()) || Modifier.isProtected(member.getModifiers()))
                && !member.hasAnnotation(INTERNAL);
    }

    private static boolean takesAnInternalComponent(CtBehavior code) {
        return Stream.of(code.getAvailableParameterAnnotations())
                .flatMap(Stream::of)
                .anyMatch(annotation -> ((java.lang.annotation.Annotation) annotation)
                        .annotationType()
                        .getName()
                        .equals(INTERNAL));
    }

    private static boolean isVisible(Class<?> type) {
        return type == null || (Modifier.isPublic(type.getModifiers()) && isVisible(type.getEnclosingClass()));
    }

    private static boolean isMarkedInternal(JavaClass type) {
        return type.isAnnotatedWith(INTERNAL)
                || type.getEnclosingClass().filter(JavaApi::isMarkedInternal).isPresent();
    }
}
