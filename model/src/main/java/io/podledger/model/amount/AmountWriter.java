package io.podledger.model.amount;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;

/** Writes an amount as a JSON object, with no map in between. */
final class AmountWriter extends JsonSerializer<Amount> {
    @Override
    public void serialize(Amount amount, JsonGenerator json, SerializerProvider unused) throws IOException {
        json.writeStartObject();
        for (int i = 0; i < amount.size(); i++) {
            if (amount.fitsLongs()) {
                json.writeNumberField(amount.keyAt(i), amount.longAt(i));
            } else {
                json.writeNumberField(amount.keyAt(i), amount.get(amount.keyAt(i)));
            }
        }
        json.writeEndObject();
    }

    @Override
    public boolean isEmpty(SerializerProvider unused, Amount amount) {
        return amount.isEmpty();
    }
}
