package io.podledger.model.facts;

import io.podledger.model.Stored;
import com.fasterxml.jackson.annotation.JsonInclude;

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
