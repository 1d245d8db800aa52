# Ant, started by its own script, filters a source, compiles and packs it, and runs it in and out of process.
# needs: ant
# timeout: 240
# slow: default
set -eu
mkdir template
cat > template/Report.java <<'JAVA'
public class Report {
    public static void main(String[] args) {
        System.out.println("report @VERSION@ for " + args[0] + ", mode " + System.getProperty("mode"));
        if (args[0].equals("forked")) System.exit(5);
    }
}
JAVA
cat > build.xml <<'XML'
<project default="run">
  <target name="jar">
    <copy todir="src">
      <fileset dir="template"/>
      <filterset><filter token="VERSION" value="${version}"/></filterset>
    </copy>
    <mkdir dir="classes"/>
    <javac srcdir="src" destdir="classes" includeantruntime="false"/>
    <checksum file="classes/Report.class" algorithm="SHA-1" property="sum"/>
    <jar destfile="report.jar" basedir="classes"><manifest><attribute name="Main-Class" value="Report"/></manifest></jar>
  </target>
  <target name="run" depends="jar">
    <java classname="Report" classpath="report.jar" failonerror="true"><arg value="embedded"/></java>
    <java jar="report.jar" fork="true" resultproperty="status"><arg value="forked"/><sysproperty key="mode" value="fast"/></java>
    <echo message="status ${status}, class ${sum}"/>
  </target>
</project>
XML
JAVACMD=$JAVA ANT_OPTS=$VM_FLAGS ant --noconfig -nouserlib -Dversion=3.1 > log
grep -v -e '^$' -e '^Total time' log | sed "s|$(pwd -P)|.|"
