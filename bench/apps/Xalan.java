// Xalan groups, sorts and formats an XML catalogue as HTML, on several threads that share one stylesheet.
// jars: xalan2 serializer xercesImpl
// needs: libxalan2-java libxerces2-java
// timeout: 300
// bench: -Dbench.iterations=20
// modes:
// slow: default interpreted
import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import javax.xml.transform.Templates;
import javax.xml.transform.stream.*;

public class Xalan {
    static final String STYLESHEET = """
            <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
              <xsl:output method="html"/>
              <xsl:key name="by-author" match="book" use="author"/>
              <xsl:template match="/catalogue">
                <html><body>
                  <xsl:for-each select="book[generate-id() = generate-id(key('by-author', author)[1])]">
                    <xsl:sort select="author"/>
                    <h2><xsl:value-of select="concat(author, ': ', sum(key('by-author', author)/price))"/></h2>
                    <table>
                      <xsl:apply-templates select="key('by-author', author)">
                        <xsl:sort select="price" data-type="number" order="descending"/>
                      </xsl:apply-templates>
                    </table>
                  </xsl:for-each>
                </body></html>
              </xsl:template>
              <xsl:template match="book">
                <tr id="b{@id}">
                  <xsl:if test="@year &lt; 1950"><xsl:attribute name="class">old</xsl:attribute></xsl:if>
                  <td><xsl:number value="position()" format="i"/></td>
                  <td><xsl:value-of select="translate(normalize-space(title), 'aeiou', 'AEIOU')"/></td>
                  <td><xsl:value-of select="format-number(price div 100, '#,##0.00')"/></td>
                </tr>
              </xsl:template>
            </xsl:stylesheet>
            """;

    public static void main(String[] args) throws Exception {
        Templates templates = new org.apache.xalan.processor.TransformerFactoryImpl()
                .newTemplates(new StreamSource(new StringReader(STYLESHEET)));
        List<Callable<String>> jobs = new ArrayList<>();
        for (int seed = 0; seed < 8; seed++) {
            String catalogue = catalogue(new Random(seed), 1_500);
            jobs.add(() -> {
                StringWriter html = new StringWriter();
                templates.newTransformer().transform(new StreamSource(new StringReader(catalogue)), new StreamResult(html));
                return html.getBuffer().length() + " characters, hash " + html.toString().hashCode();
            });
        }
        ExecutorService pool = Executors.newFixedThreadPool(2);
        try {
            Bench.repeat(() -> {
                StringJoiner pages = new StringJoiner("\n");
                for (Future<String> page : pool.invokeAll(jobs)) {
                    pages.add(page.get());
                }
                return pages;
            });
        } finally {
            pool.shutdown();
        }
    }

    static String catalogue(Random random, int books) {
        StringBuilder xml = new StringBuilder("<catalogue>");
        for (int id = 0; id < books; id++) {
            xml.append("<book id='%d' year='%d'><author>Author %d</author><title> A  tale of %s &amp; more </title><price>%d</price></book>"
                    .formatted(id, 1900 + random.nextInt(120), random.nextInt(60),
                            Long.toString(random.nextLong() >>> 1, 36), random.nextInt(200_000)));
        }
        return xml.append("</catalogue>").toString();
    }
}
