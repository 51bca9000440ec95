package io.podledger.api;

import static java.util.Objects.requireNonNull;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.podledger.model.Failure;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the web page. Its files hold no figures, so they need no token. */
final class WebPage {
    /** Nothing from elsewhere, nothing inline, and no way for a string to become markup. */
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

    private static final Pattern FILE = Pattern.compile("[a-z]+\\.(js|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript; charset=utf-8", "css", "text/css; charset=utf-8", "svg", "image/svg+xml");
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final Map<String, String> LIBRARIES =
            Map.of("uplot.js", UPLOT + "uPlot.esm.js", "uplot.css", UPLOT + "uPlot.min.css");

    private WebPage() {}

    static void register(RoutesConfig routes) {
        routes.get("/", context -> send(context, "/page/index.html", "text/html; charset=utf-8"));
        routes.get("/favicon.ico", context -> context.redirect("page/icon.svg"));
        routes.get("/page/{file}", context -> {
            Matcher file = FILE.matcher(context.pathParam("file"));
            if (!file.matches()) {
                throw missing();
            }
            send(
                    context,
                    LIBRARIES.getOrDefault(file.group(), "/page/" + file.group()),
                    requireNonNull(TYPES.get(file.group(1))));
        });
    }

    private static void send(Context context, String resource, String type) {
        InputStream content = WebPage.class.getResourceAsStream(resource);
        if (content == null) {
            throw missing();
        }
        context.header("Content-Security-Policy", POLICY)
                .header("Referrer-Policy", "no-referrer")
                .contentType(type)
                .result(content);
    }

    private static Failure missing() {
        return Failure.notFound("the page has no such file");
    }
}
