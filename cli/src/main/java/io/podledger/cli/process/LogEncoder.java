package io.podledger.cli.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.encoder.EncoderBase;
import io.podledger.cli.option.Secrets;
import io.podledger.model.Json;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A log line as text or as JSON, with secrets masked. */
public final class LogEncoder extends EncoderBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private record Line(
            String time,
            String level,
            String logger,
            String message,
            @Nullable String error) {}

    private boolean json;

    /** Logback calls this. */
    public void setJson(boolean json) {
        this.json = json;
    }

    @Override
    public byte[] encode(ILoggingEvent event) {
        var line = new Line(
                TIME.format(event.getInstant()),
                event.getLevel().toString(),
                event.getLoggerName().substring(event.getLoggerName().lastIndexOf('.') + 1),
                Secrets.masked(String.valueOf(event.getFormattedMessage())),
                event.getThrowableProxy() == null
                        ? null
                        : Secrets.masked(ThrowableProxyUtil.asString(event.getThrowableProxy())));
        String text = json
                ? new String(Json.write(line), UTF_8) + "\n"
                : String.format(
                        "%s %-5s %s: %s%n%s",
                        line.time, line.level, line.logger, line.message, requireNonNullElse(line.error, ""));
        return text.getBytes(UTF_8);
    }

    @Override
    public byte[] headerBytes() {
        return new byte[0];
    }

    @Override
    public byte[] footerBytes() {
        return new byte[0];
    }
}
