package io.podledger.kinds.manifest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Reader;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Splits YAML into documents, and a List into its items. */
final class YamlDocuments extends Composer {
    private final LoaderOptions options;
    private final Documents documents;
    private @Nullable MappingNode root;
    private boolean atItems;

    private YamlDocuments(Reader text, LoaderOptions options, Documents documents) {
        super(new ParserImpl(new StreamReader(text), options), new Resolver(), options);
        this.options = options;
        this.documents = documents;
    }

    /** Empty documents are passed over. */
    static void read(Reader text, Documents documents) {
        var options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        var yaml = new YamlDocuments(text, options, documents);
        while (yaml.checkNode()) {
            yaml.root = null;
            Node document = yaml.getNode();
            JsonNode json = YamlTrees.convert(document, options);
            if (!json.isNull()) {
                documents.document(json, YamlTrees.line(document));
            }
        }
    }

    @Override
    protected Node composeKeyNode(MappingNode mapping) {
        root = requireNonNullElse(root, mapping);
        Node key = super.composeKeyNode(mapping);
        atItems = mapping.equals(root)
                && key instanceof ScalarNode name
                && name.getValue().equals("items");
        return key;
    }

    @Override
    protected Node composeValueNode(MappingNode mapping) {
        if (!atItems
                || !parser.checkEvent(Event.ID.SequenceStart)
                || ((NodeEvent) parser.peekEvent()).getAnchor() != null) {
            return super.composeValueNode(mapping);
        }
        Event start = parser.getEvent();
        JsonNode list = YamlTrees.convert(mapping, options);
        var left = new ArrayList<Node>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            Node item = super.composeValueNode(mapping);
            if (!left.isEmpty()
                    || !documents.takeItem(list, YamlTrees.convert(item, options), YamlTrees.line(mapping))) {
                left.add(item);
            }
        }
        return new SequenceNode(
                Tag.SEQ,
                true,
                left,
                start.getStartMark(),
                parser.getEvent().getEndMark(),
                DumperOptions.FlowStyle.AUTO);
    }
}
