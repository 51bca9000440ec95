package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;

/**
 * One container of a pod or a template.
 *
 * @param restartable an init container with {@code restartPolicy: Always}, which runs beside the others
 */
@Stored("name resources restartable")
public record Container(
        String name,
        Resources resources,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean restartable) {
    public Container with(Resources changed) {
        return new Container(name, changed, restartable);
    }
}
