# An installation, the package and the tarball work wherever they are put, with no link back to the checkout.
# stock: no
# releases: 17
# needs: dpkg-dev patchelf
# unsanitized: address undefined
source "$ROOT/tests/java/support/tools.sh"
unset CLASSPATH
echo 'class Hello { public static void main(String[] a) { System.out.println(System.getProperty("java.home")); } }' > Hello.java

# works PREFIX
works() {
    local home=$1/lib/kiln/jdk
    [[ $("$1/bin/kiln" --home) == "$home" && $("$1/bin/kiln" Hello.java) == "$home" ]]
    [[ $("$1/bin/kiln" --jdk "$STOCK_HOME" Hello.java) == "$1"/lib/kiln/homes/*/jdk ]]
    "$1/bin/kiln-bench" -n 2 -c full -- -version 2> /dev/null | grep baseline
    "$1/bin/kiln-tune" --help | grep goal
    ls "$1"/share/man/man1/kiln{,-bench,-tune}.1* "$1/share/doc/kiln/docs/flags.md"
    [[ -z $(find "$1" -lname "$ROOT/*") && ! -e $1/bin/java ]]
}

meson install -C "$BUILD" --no-rebuild --quiet --destdir "$PWD/staged"
installed=$(find staged -path '*/lib/kiln')
mv "${installed%/lib/kiln}" 'any prefix'
works "$(pwd -P)/any prefix"

# Compressing well would take longer than all the rest.
mkdir mocks && printf '#!/bin/sh\nexec %s "$@" --fast\n' "$(command -v gzip)" > mocks/gzip && chmod +x mocks/gzip
PATH=$PWD/mocks:$PATH
package=$(DPKG_DEB_COMPRESSOR_TYPE=none "$ROOT/tools/package" . 2> err)

# The tarball takes the environment's JDK, and brings its own LLVM, libraries and licences.
mkdir 'any folder' && tar -xf "$(tail -n 1 err)" -C 'any folder' --strip-components 1
tools=$(pwd -P)/any\ folder/lib/kiln/tools
ends 0 env JAVA_HOME="$STOCK_HOME" 'any folder/bin/kiln' -Xbatch -XX:-TieredCompilation -XX:CompileThreshold=1000 -XX:+PrintCompilation --list-modules
[[ $(< out) == *java.lang.String::* && $(< out) != *SKIPPED* && ! -s err ]]
(($(ldd "$tools/kiln-bench" | grep -cF " => $tools/lib/") == 3))
grep -c 'LLVM Exceptions' "$tools/licences"
grep -c 'GNU LESSER GENERAL PUBLIC LICENSE' "$tools/lib/licences"
ends 1 "$ROOT/tools/check-portable" 2.33 'any folder'
grep '^lib/kiln/tools/libjvm.so needs GLIBC_2.34 .*(dlopen)' err
rm "$tools"/lib/libjansson*
ends 1 "$ROOT/tools/check-portable" 2.34 'any folder'
grep 'kiln-bench needs libjansson' err

# The package's scripts run here on a copy, with a stand-in that keeps them from the machine's alternatives.
printf '#!/bin/sh\necho "$@" >> alternatives\n' > mocks/update-alternatives && chmod +x mocks/*
dpkg-deb --field "$package" Depends | grep 'libglib.*openjdk-17-jre-headless'
dpkg-deb --raw-extract "$package" unpacked
grep -Fx "interest-noawait $STOCK_HOME" unpacked/DEBIAN/triggers
for script in postinst prerm; do sed "s|/usr/lib/kiln|$PWD/unpacked&|g" unpacked/DEBIAN/$script > $script; done
sh postinst configure
works "$(pwd -P)/unpacked/usr"
java=$(sed -n 's|^--install /usr/bin/java java \(/usr/lib/jvm/[^ ]*\) 1 .*|\1|p' alternatives)
[[ unpacked$java -ef unpacked/usr/lib/kiln/jdk/bin/java ]]

# A wrong folder harms nothing.
for wrong in mistyped unpacked/usr/lib/kiln/jdk; do
    ends 1 unpacked/usr/lib/kiln/tools/make-jdk $wrong unpacked/usr/lib/kiln
    unpacked/usr/bin/kiln -version
done

# An update of the JDK may add and remove files.
mkdir -p updated/{bin,lib}
cp "$STOCK_HOME"/{release,bin/java} updated && mv updated/java updated/bin && touch updated/lib/{libnew.so,modules}
unpacked/usr/lib/kiln/tools/make-jdk updated unpacked/usr/lib/kiln
[[ -e unpacked/usr/lib/kiln/jdk/lib/libnew.so && ! -e unpacked/usr/lib/kiln/jdk/bin/javac ]]

sh prerm remove
[[ $(ls unpacked/usr/lib/kiln) == tools ]]
grep -Fx -- "--remove java $java" alternatives
mkdir unpacked/usr/lib/kiln/jdk
ends 1 unpacked/usr/bin/kiln -version
grep 'the installation is incomplete' err
