package io.podledger.cli.render;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.podledger.api.table.Items;
import io.podledger.api.table.Screen;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Locale;

public enum Format {
    TABLE,
    JSON,
    YAML,
    CSV,
    /** A table with all its columns, however wide. */
    WIDE;

    public boolean isTable() {
        return this == TABLE || this == WIDE;
    }

    public void print(JsonNode answer, View view, PrintWriter out) {
        try {
            switch (this) {
                case TABLE -> {
                    var screen = new Screen(out);
                    view.print(answer, screen);
                    if (screen.hasShortened()) {
                        out.println("(-o wide shows more)");
                    }
                }
                case WIDE -> view.print(answer, out);
                case JSON -> {
                    whole(Json.MAPPER.writer(pretty())).writeValue(out, answer);
                    out.println();
                }
                case YAML ->
                    whole(YAMLMapper.builder()
                                    .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
                                    .build()
                                    .writer())
                            .writeValue(out, Items.asTrees(answer));
                case CSV -> view.csv(answer).printCsv(out, true);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.flush();
    }

    /** An answer that breaks off must not be closed as if it were whole. */
    private static ObjectWriter whole(ObjectWriter writer) {
        return writer.without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .without(StreamWriteFeature.AUTO_CLOSE_CONTENT)
                .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
    }

    private static DefaultPrettyPrinter pretty() {
        return new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                        .withObjectEmptySeparator("")
                        .withArrayEmptySeparator(""))
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
