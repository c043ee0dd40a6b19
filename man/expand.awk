# Prints a page with each ".so FILE" replaced by man/FILE, so that an installed page stands alone.

function expand(file,    line, status) {
    while ((status = (getline line <file)) > 0) {
        if (line ~ /^\.so /)
            expand("man/" substr(line, 5))
        else
            print line
    }
    if (status < 0) {
        print "expand.awk: could not read \"" file "\"" >"/dev/stderr"
        exit 1
    }
    close(file)
}

BEGIN { expand(ARGV[1]) }
