// Lucene indexes the sources of java.util into memory-mapped files, merges the segments and searches them.
// jars: lucene-core-8.7.0 lucene-analyzers-common-8.7.0 lucene-queryparser-8.7.0
// needs: liblucene8-java openjdk-17-source
// timeout: 300
// bench: -Dbench.iterations=16
// modes:
// slow: default interpreted
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.zip.*;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.*;

public class Lucene {
    static final List<String> QUERIES = List.of("+hash +table -synchronized", "\"concurrent modification\"",
            "\"returns element\"~4", "calendr~2", "split*", "(locale OR currency) AND format", "[tree TO trim]");

    public static void main(String[] args) throws Exception {
        Map<String, String> texts = read();
        Bench.repeat(() -> {
            try (Directory directory = new MMapDirectory(Path.of("index")); Analyzer analyzer = new EnglishAnalyzer()) {
                index(texts, directory, analyzer);
                return search(directory, analyzer);
            }
        });
    }

    static Map<String, String> read() throws IOException {
        Map<String, String> texts = new TreeMap<>();
        try (ZipFile zip = new ZipFile(System.getenv("STOCK_HOME") + "/lib/src.zip")) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().startsWith("java.base/java/util/") && entry.getName().matches("([^/]+/){3}\\w+\\.java")) {
                    texts.put(entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8));
                }
            }
        }
        return texts;
    }

    static void index(Map<String, String> texts, Directory directory, Analyzer analyzer) throws IOException {
        IndexWriterConfig config = new IndexWriterConfig(analyzer).setOpenMode(IndexWriterConfig.OpenMode.CREATE)
                .setMaxBufferedDocs(40).setMergeScheduler(new SerialMergeScheduler()).setMergePolicy(new LogDocMergePolicy());
        try (IndexWriter writer = new IndexWriter(directory, config)) {
            for (Map.Entry<String, String> text : texts.entrySet()) {
                writer.addDocument(List.of(new StringField("name", text.getKey(), Field.Store.YES),
                        new TextField("body", text.getValue(), Field.Store.NO)));
            }
            writer.forceMerge(1);
        }
    }

    static String search(Directory directory, Analyzer analyzer) throws Exception {
        try (DirectoryReader reader = DirectoryReader.open(directory)) {
            IndexSearcher searcher = new IndexSearcher(reader);
            searcher.setQueryCache(null);
            Set<String> answers = new LinkedHashSet<>();
            answers.add(reader.numDocs() + " documents, " + reader.getSumTotalTermFreq("body") + " tokens");
            for (int round = 0; round < 10; round++) {
                for (String query : QUERIES) {
                    TopDocs top = searcher.search(new QueryParser("body", analyzer).parse(query), 10);
                    answers.add(query + ": " + top.totalHits + ", best " + searcher.doc(top.scoreDocs[0].doc).get("name"));
                }
            }
            return String.join("\n", answers);
        }
    }
}
