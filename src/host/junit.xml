<?xml version="1.0" encoding="UTF-8"?>
{%- set counts %}tests="{{ cases | length }}" failures="{{ cases | selectattr("failure") | length }}" errors="0" time="{{ seconds | round(3) }}"{% endset %}
<testsuites name="{{ command }}" {{ counts }}>
    <testsuite name="{{ class }}" {{ counts }} skipped="{{ cases | selectattr("skipped") | length }}">
    {%- for case in cases %}
        <testcase name="{{ case.name }}" classname="{{ class }}" time="{{ case.seconds | round(3) }}">
        {%- if case.failure %}<failure message="{{ case.failure[0] }}">{{ case.failure[1] }}</failure>{% endif %}
        {%- if case.skipped %}<skipped message="{{ case.skipped }}"/>{% endif -%}
        </testcase>
    {%- endfor %}
    </testsuite>
</testsuites>
