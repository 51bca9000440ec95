package io.podledger.cli.statement;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The page that is sent to a team. It needs no other file, and has nothing of any other team. */
final class TeamPage {
    private static final String STYLE = """
        body { font: 11pt/1.45 system-ui, sans-serif; color: #1b2430; max-width: 46em; margin: 2em auto; padding: 0 1em }
        h1 { margin-bottom: 0; overflow-wrap: anywhere } h2 { font-size: 1.1em; margin: 1.8em 0 .4em; break-after: avoid }
        table { border-collapse: collapse; width: 100% } tr { break-inside: avoid }
        th, td { text-align: right; padding: .3em .5em; border-bottom: 1px solid #d5dae1; vertical-align: top }
        th:first-child, td:first-child { text-align: left; padding-left: 0; overflow-wrap: anywhere }
        tfoot { display: table-row-group; font-weight: bold } pre { white-space: pre-wrap; background: #f2f4f7; padding: .7em }
        small { color: #566273; overflow-wrap: anywhere }
        """;

    private final StringWriter text = new StringWriter();
    private final XMLStreamWriter html;
    private final JsonNode statement;
    private final JsonNode report;
    private final TeamBill bill;
    private final String currency;

    private TeamPage(JsonNode statement, TeamBill bill) throws XMLStreamException {
        this.html = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
        this.statement = statement;
        this.report = statement.path("report");
        this.bill = bill;
        this.currency = report.path("currency").asText();
    }

    static String of(JsonNode statement, TeamBill bill) {
        try {
            return new TeamPage(statement, bill).written();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    private String written() throws XMLStreamException {
        YearMonth month = YearMonth.parse(statement.path("month").asText());
        String title = bill.team() + ": " + month.format(DateTimeFormatter.ofPattern("MMMM uuuu", Locale.ENGLISH));
        html.writeDTD("<!DOCTYPE html>");
        html.writeStartElement("html");
        html.writeAttribute("lang", "en");
        html.writeEmptyElement("meta");
        html.writeAttribute("charset", "utf-8");
        element("title", title);
        element("style", STYLE);
        element("h1", title);
        element(
                "p",
                "Statement of Kubernetes use. Days are those of "
                        + report.path("zone").asText() + ".");
        if (report.path("coverage").findValuesAsText("origin").contains("simulated")) {
            element("p", "A cluster is simulated: no figure is real.");
        }
        total();
        ownUse();
        rates();
        element("h2", "Check it yourself");
        element(
                "p",
                "This lists your own use by application, at the prices and teams that the server has when you ask:");
        element(
                "pre",
                "podledger report --since %s --until %s --zone %s --team '%s' --basis placed --group-by application"
                        .formatted(
                                month,
                                month.plusMonths(1),
                                report.path("zone").asText(),
                                bill.team().replace("'", "'\\''")));
        if (!statement.path("shareNamespaces").isEmpty()) {
            element("p", "What it lists in the shared namespaces is not part of your own use here.");
        }
        if (report.path("partial").asBoolean()
                || bill.rows().stream().anyMatch(row -> row.path("blindShare").asDouble() > 0)) {
            element("h2", "What to know");
            element(
                    "p",
                    (report.path("partial").asBoolean()
                                    ? "The month's records or rates are not complete. "
                                    : "For a part of the month the cluster could not be followed, and that part is billed by the times that Kubernetes gave afterwards. ")
                            + "Whoever closed the month has the details.");
        }
        element(
                "small",
                "Closed at " + statement.path("closedAt").asText() + ". Statement "
                        + statement.path("digest").asText() + ".");
        html.writeEndDocument();
        html.close();
        return text + "\n";
    }

    private void total() throws XMLStreamException {
        var lines = new LinkedHashMap<String, BigDecimal>(Map.of("Your own use", bill.own()));
        if (statement.path("shareIdle").asBoolean()) {
            lines.put("Your share of what stood idle, of the resources that you used", bill.idle());
        }
        if (!statement.path("shareNamespaces").isEmpty()) {
            lines.put(
                    "Your share of "
                            + statement
                                    .path("shareNamespaces")
                                    .valueStream()
                                    .map(JsonNode::asText)
                                    .collect(Collectors.joining(", ")),
                    bill.shared());
        }
        var cents = new Cents();
        table(
                List.of("", currency),
                lines.entrySet().stream()
                        .map(line -> List.of(line.getKey(), cents.next(line.getValue())))
                        .toList(),
                List.of("Total", number(bill.total())));
    }

    private void ownUse() throws XMLStreamException {
        element("h2", "Your own use");
        element("p", "It is what your pods requested while they were on a node, and the size of your volumes.");
        var cents = new Cents();
        table(
                List.of("Namespace", "Core-hours", "GiB-hours", "GPU-hours", currency),
                bill.rows().stream()
                        .map(row -> new TeamBill(
                                row.path("cluster").asText() + " / "
                                        + row.path("namespace").asText(),
                                List.of(row)))
                        .map(part -> use(part.team(), part, cents.next(part.own())))
                        .toList(),
                use("Total", bill, number(bill.own())));
    }

    private static List<String> use(String name, TeamBill part, String cost) {
        return List.of(
                name,
                number(part.sum("/coreHours")),
                number(part.sum("/gibHours")),
                number(part.sum("/gpuHours")),
                cost);
    }

    private void rates() throws XMLStreamException {
        element("h2", "Rates");
        element(
                "p",
                "Each is for an hour of a core, a GiB or a whole GPU. For each resource, the first line that matches applies. The price of a whole node is split over its resources by the other rates.");
        var lines = new ArrayList<List<String>>();
        for (JsonNode entry : statement.at("/prices/rates")) {
            String where = Stream.concat(
                            entry.path("node")
                                    .propertyStream()
                                    .map(label -> " on " + label.getKey() + "="
                                            + label.getValue().asText()),
                            Stream.of("storageClass", "from", "until")
                                    .filter(entry::has)
                                    .map(field -> " " + field.replace("storageClass", "of class") + " "
                                            + entry.get(field).asText()))
                    .collect(Collectors.joining());
            entry.<ObjectNode>deepCopy()
                    .<ObjectNode>without(List.of("node", "storageClass", "from", "until"))
                    .properties()
                    .forEach(rate -> lines.add(List.of(
                            rate.getKey().replaceFirst("^hourly$", "a whole node")
                                    + (rate.getKey().equals("hourly") ? where.replace(" on ", " with ") : where),
                            rate.getValue().asText())));
        }
        table(List.of("Resource", currency), lines, List.of());
    }

    private void table(List<String> head, List<List<String>> rows, List<String> foot) throws XMLStreamException {
        html.writeStartElement("table");
        section("thead", "th", List.of(head));
        section("tbody", "td", rows);
        section("tfoot", "td", foot.isEmpty() ? List.of() : List.of(foot));
        html.writeEndElement();
    }

    private void section(String name, String cell, List<List<String>> rows) throws XMLStreamException {
        html.writeStartElement(name);
        for (List<String> row : rows) {
            html.writeStartElement("tr");
            for (String content : row) {
                element(cell, content);
            }
            html.writeEndElement();
        }
        html.writeEndElement();
    }

    private void element(String name, String content) throws XMLStreamException {
        html.writeStartElement(name);
        html.writeCharacters(content);
        html.writeEndElement();
    }

    private static String number(BigDecimal figure) {
        return String.format(Locale.ENGLISH, "%,.2f", figure.setScale(2, RoundingMode.HALF_EVEN));
    }

    /** Rounds along the running total, so that a column adds up to the cent. */
    private static final class Cents {
        private BigDecimal sum = BigDecimal.ZERO;

        String next(BigDecimal line) {
            BigDecimal before = sum.setScale(2, RoundingMode.HALF_EVEN);
            sum = sum.add(line);
            return number(sum.setScale(2, RoundingMode.HALF_EVEN).subtract(before));
        }
    }
}
