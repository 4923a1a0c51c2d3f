# What the analyzer's tests share.

# holds FILTER: the jq filter is true of the JSON on stdin, where `near` compares numbers.
holds() {
    local json
    json=$(cat)
    jq -e "def near(\$value): (. - \$value) | fabs < 1e-9; $1" <<<"$json" >/dev/null || {
        echo "not so: $1"
        head -c 4000 <<<"$json"
        return 1
    }
}

# report_holds DIR FILTER
report_holds() {
    laneway-trace report --json "$1" | holds "$2"
}

# The last command's output or errors have this text, however it is wrapped.
said() {
    [[ $(tr -s ' \n' ' ' <<<"${output-} ${stderr-}") == *"$1"* ]] || {
        printf 'did not say: %s\n%s\n%s\n' "$1" "${output-}" "${stderr-}"
        return 1
    }
}

# shellcheck disable=SC2034
HOSTILE_NAME=$'</script><script>injected=1</script><img src=x onerror=injected=1>&amp;"{{run}}%s\e[31m\n\xff漢字'
