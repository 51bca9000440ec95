package io.podledger.model;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What Jackson is to make of our records and enums, so that they need no annotations of its own. */
final class RecordIntrospector extends JacksonAnnotationIntrospector {
    /** Jackson's own lower-casing goes by the default locale, and writes a dotless i in Turkish. */
    @Override
    public String[] findEnumValues(MapperConfig<?> config, AnnotatedClass type, Enum<?>[] values, String[] names) {
        return Arrays.stream(values)
                .map(value -> value.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
    }

    /** No decoded record has a null where its type promises none. A missing collection reads as empty. */
    @Override
    public JsonSetter.Value findSetterInfo(Annotated annotated) {
        if (!(annotated instanceof AnnotatedParameter parameter)
                || !(parameter.getMember() instanceof Constructor<?> constructor)
                || !constructor.getDeclaringClass().isRecord()) {
            return super.findSetterInfo(annotated);
        }
        var component = constructor.getDeclaringClass().getRecordComponents()[parameter.getIndex()];
        Nulls missing;
        if (Records.isNullable(component) || component.getType() == boolean.class) {
            missing = Nulls.SET;
        } else {
            missing = parameter.getType().isContainerType() ? Nulls.AS_EMPTY : Nulls.FAIL;
        }
        return JsonSetter.Value.construct(missing, Nulls.FAIL);
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
        return annotated.getRawType().isInterface() && annotated.hasAnnotation(JsonTypeInfo.class)
                ? Subtypes.of(annotated.getRawType()).stream()
                        .map(NamedType::new)
                        .toList()
                : super.findSubtypes(annotated);
    }
}
