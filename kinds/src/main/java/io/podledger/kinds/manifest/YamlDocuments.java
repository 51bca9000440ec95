package io.podledger.kinds.manifest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.comments.CommentLine;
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
    /** A node's marks hold on to the reader's buffer. */
    private static final int TEXT_AROUND_A_NODE = 1024;

    private final BoundedText text;
    private final LoaderOptions options;
    private final Documents documents;
    private @Nullable MappingNode root;
    private boolean atItems;

    private YamlDocuments(BoundedText text, LoaderOptions options, Documents documents) {
        super(new ParserImpl(new StreamReader(text), options), new Resolver(), options);
        this.text = text;
        this.options = options;
        this.documents = documents;
    }

    /** Empty documents are passed over. After a fault in one that is whole, the parser can go on. */
    static void read(BoundedText text, Documents documents, Consumer<String> onFault) {
        var options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        var yaml = new YamlDocuments(text, options, documents);
        while (yaml.checkNode()) {
            yaml.root = null;
            Node document = yaml.getNode();
            text.beginDocument();
            try {
                JsonNode json = YamlTrees.convert(document, options);
                if (!json.isNull()) {
                    documents.document(json, YamlTrees.line(document));
                }
            } catch (BoundedText.Refusal e) {
                onFault.accept(String.valueOf(e.getMessage()));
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
        documents.beginItems();
        Event start = parser.getEvent();
        JsonNode list = YamlTrees.convert(mapping, options);
        var left = new ArrayList<Node>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            Node item = super.composeValueNode(mapping);
            if (!left.isEmpty()
                    || !documents.takeItem(list, YamlTrees.convert(item, options), YamlTrees.line(mapping))) {
                left.add(item);
            } else {
                text.beginObject();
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

    @Override
    protected Node composeScalarNode(@Nullable String anchor, List<CommentLine> comments) {
        return counted(anchor, () -> super.composeScalarNode(anchor, comments));
    }

    @Override
    protected Node composeSequenceNode(@Nullable String anchor) {
        return counted(anchor, () -> super.composeSequenceNode(anchor));
    }

    @Override
    protected Node composeMappingNode(@Nullable String anchor) {
        return counted(anchor, () -> super.composeMappingNode(anchor));
    }

    private Node counted(@Nullable String anchor, Supplier<Node> compose) {
        int before = text.values();
        text.countValue();
        Node node = compose.get();
        if (anchor != null) {
            text.keep(
                    text.values() - before,
                    node.getEndMark().getIndex() - node.getStartMark().getIndex() + TEXT_AROUND_A_NODE);
        }
        return node;
    }
}
