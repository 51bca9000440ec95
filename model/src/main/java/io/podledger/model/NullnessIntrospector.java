package io.podledger.model;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/**
 * Holds JSON to a record's null annotations, so that no decoded record has a null where its type promises none. A
 * missing collection reads as empty.
 */
final class NullnessIntrospector extends JacksonAnnotationIntrospector {
    @Override
    public JsonSetter.Value findSetterInfo(Annotated annotated) {
        if (!(annotated instanceof AnnotatedParameter parameter)
                || !(parameter.getMember() instanceof Constructor<?> constructor)
                || !constructor.getDeclaringClass().isRecord()) {
            return super.findSetterInfo(annotated);
        }
        var component = constructor.getDeclaringClass().getRecordComponents()[parameter.getIndex()];
        Nulls missing;
        if (component.getAnnotatedType().isAnnotationPresent(Nullable.class) || component.getType() == boolean.class) {
            missing = Nulls.SET;
        } else {
            missing = parameter.getType().isContainerType() ? Nulls.AS_EMPTY : Nulls.FAIL;
        }
        return JsonSetter.Value.construct(missing, Nulls.FAIL);
    }
}
