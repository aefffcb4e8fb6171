{# The parts of a Word document that python-docx has no calls for. Lengths are in twentieths of a point. #}
{% set W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"' | safe %}

{% macro text(words) %}<w:r><w:t xml:space="preserve">{{ words }}</w:t></w:r>{% endmacro %}

{# Arabic and Hebrew have a size of their own. #}
{% macro size(points) %}<w:sz w:val="{{ (2 * points) | int }}"/><w:szCs w:val="{{ (2 * points) | int }}"/>{% endmacro %}

{% macro face(font, points, colour, bold) %}
<w:rPr {{ W }}>
<w:rFonts w:ascii="{{ font }}" w:hAnsi="{{ font }}" w:cs="{{ font }}"/>
{% if bold %}<w:b/><w:bCs/>{% endif %}<w:color w:val="{{ colour }}"/>{{ size(points) }}
</w:rPr>
{% endmacro %}

{% macro mark(kind) %}<w:r><w:fldChar w:fldCharType="{{ kind }}"/></w:r>{% endmacro %}

{% macro opening(code) %}
{{ mark("begin") }}<w:r><w:instrText xml:space="preserve"> {{ code }} </w:instrText></w:r>{{ mark("separate") }}
{% endmacro %}

{% macro field(code, shown) %}<w:p {{ W }}>{{ opening(code) }}{{ text(shown) }}{{ mark("end") }}</w:p>{% endmacro %}

{% macro heading(part, number) %}
<w:p {{ W }}>
<w:bookmarkStart w:id="{{ number }}" w:name="{{ part.anchor }}"/>{{ text(part.heading) }}<w:bookmarkEnd w:id="{{ number }}"/>
</w:p>
{% endmacro %}

{# Only Word knows where its pages break, so it adds the page numbers when the field is updated. #}
{% macro entry(part, first, last) %}
<w:p {{ W }}>
{% if first %}{{ opening('TOC \\o "1-1" \\h') }}{% endif %}
<w:hyperlink w:anchor="{{ part.anchor }}">{{ text(part.heading) }}</w:hyperlink>
{% if last %}{{ mark("end") }}{% endif %}
</w:p>
{% endmacro %}

{% macro panel(ink, tint) %}
<w:pPr {{ W }}>
<w:keepLines/>
<w:pBdr><w:left w:val="single" w:sz="18" w:space="6" w:color="{{ ink }}"/></w:pBdr>
<w:shd w:val="clear" w:color="auto" w:fill="{{ tint }}"/>
<w:ind w:left="160"/>
</w:pPr>
{% endmacro %}

{% macro row(set, twips, texts, indents, head, keep) %}
<w:tr><w:trPr><w:cantSplit/>{% if head %}<w:tblHeader/>{% endif %}</w:trPr>
{% for words in texts %}
<w:tc>
<w:tcPr><w:tcW w:w="{{ twips[loop.index0] }}" w:type="dxa"/>
{% if head %}<w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders><w:vAlign w:val="bottom"/>{% endif %}
</w:tcPr>
<w:p><w:pPr><w:pStyle w:val="Cell"/>{% if keep %}<w:keepNext/>{% endif %}
{% if set.numeric[loop.index0] %}
<w:ind w:right="{{ 0 if head else (indents[loop.index0] * set.points * 20) | int }}"/><w:jc w:val="right"/>
{% endif %}
</w:pPr>
<w:r><w:rPr>{% if head %}<w:b/>{% endif %}{{ size(set.points) }}</w:rPr><w:t xml:space="preserve">{{ words }}</w:t></w:r>
</w:p>
</w:tc>
{% endfor %}
</w:tr>
{% endmacro %}

{% macro table(block, set, twips) %}
<w:tbl {{ W }}>
<w:tblPr>
<w:tblW w:w="{{ twips | sum }}" w:type="dxa"/>
<w:tblBorders><w:top w:val="single" w:sz="6"/><w:bottom w:val="single" w:sz="6"/></w:tblBorders>
<w:tblLayout w:type="fixed"/>
<w:tblCellMar><w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/></w:tblCellMar>
<w:tblCaption w:val="{{ block.title }}"/>
</w:tblPr>
<w:tblGrid>{% for width in twips %}<w:gridCol w:w="{{ width }}"/>{% endfor %}</w:tblGrid>
{{ row(set, twips, block.columns | map(attribute="title"), [], true, true) }}
{% for texts in set.rows %}
{% set keep = block.note if loop.last else set.short or loop.first or loop.revindex == 2 %}
{{ row(set, twips, texts, set.indents[loop.index0], false, keep) }}
{% endfor %}
</w:tbl>
{% endmacro %}

{% macro run(words, points, colour, bold=false, font="") %}
<w:r><w:rPr>
{% if font %}<w:rFonts w:ascii="{{ font }}" w:hAnsi="{{ font }}" w:eastAsia="{{ font }}" w:cs="{{ font }}"/>{% endif %}
{% if bold %}<w:b/><w:bCs/>{% endif %}<w:color w:val="{{ colour }}"/>{% if points %}{{ size(points) }}{% endif %}
</w:rPr><w:t xml:space="preserve">{{ words }}</w:t></w:r>
{% endmacro %}

{% macro evidence(part, page) %}
{% if part %}<w:hyperlink w:anchor="{{ part.anchor }}">{{ run(part.reference, 7.5, page.ACCENT) }}</w:hyperlink>{% endif %}
{% endmacro %}

{% macro cell(twips, ground="") %}
<w:tc><w:tcPr><w:tcW w:w="{{ twips }}" w:type="dxa"/>
{% if ground %}<w:shd w:val="clear" w:color="auto" w:fill="{{ ground }}"/>{% endif %}
<w:vAlign w:val="center"/></w:tcPr>{{ caller() }}</w:tc>
{% endmacro %}

{# Arial has no tick or cross. Where this face is missing too, the system lends its own. #}
{% macro symbol(twips, sign, points) %}
{% call cell(twips, sign.ground) %}
<w:p><w:pPr><w:pStyle w:val="Answer"/><w:jc w:val="center"/></w:pPr>{{ run(sign.symbol, points, sign.ink, true, "Segoe UI Symbol") }}</w:p>
{% endcall %}
{% endmacro %}

{% macro grid(title, twips, padding) %}
<w:tbl {{ W }}>
<w:tblPr>
<w:tblW w:w="{{ twips | sum }}" w:type="dxa"/>
<w:tblBorders><w:insideH w:val="single" w:sz="4" w:color="d5dae1"/></w:tblBorders>
<w:tblLayout w:type="fixed"/>
<w:tblCellMar><w:top w:w="{{ padding }}" w:type="dxa"/><w:left w:w="0" w:type="dxa"/><w:bottom w:w="{{ padding }}" w:type="dxa"/><w:right w:w="0" w:type="dxa"/></w:tblCellMar>
{% if title %}<w:tblCaption w:val="{{ title }}"/>{% endif %}
</w:tblPr>
<w:tblGrid>{% for width in twips %}<w:gridCol w:w="{{ width }}"/>{% endfor %}</w:tblGrid>
{{ caller() }}
</w:tbl>
{% endmacro %}

{% macro conclusion(block, sign) %}
{% set twips = [1080, 8568] %}
{% call grid("Conclusion", twips, 140) %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>
{{ symbol(twips[0], sign, 24) }}
{% call cell(twips[1], sign.ground) %}
<w:p><w:pPr><w:pStyle w:val="Conclusion"/><w:ind w:left="80" w:right="200"/></w:pPr>{{ run(block.words, 15, sign.ink, true) }}</w:p>
<w:p><w:pPr><w:pStyle w:val="Answer"/><w:ind w:left="80" w:right="200"/></w:pPr>{{ run(block.text, 9.5, sign.ink) }}</w:p>
{% endcall %}
</w:tr>
{% endcall %}
{% endmacro %}

{% macro answers(block, report, air, signs, page) %}
{% set twips = [360, 2800, 5718, 770] %}
{% call grid("Answers", twips, (50 + 20 * air) | int) %}
{% for answer in block.answers %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>
{{ symbol(twips[0], signs.ANSWERS[answer.verdict], 11) }}
{% call cell(twips[1]) %}
<w:p><w:pPr><w:pStyle w:val="Answer"/><w:ind w:left="100" w:right="60"/></w:pPr>
{{ run(answer.question, 9, page.INK) }}<w:r><w:br/></w:r>{{ run(answer.word, 9.5, signs.word_colour(answer.verdict), true) }}
</w:p>
{% endcall %}
{% call cell(twips[2]) %}
<w:p><w:pPr><w:pStyle w:val="Answer"/></w:pPr>{{ text(answer.sentence ~ " ") }}{{ run(answer.figure | replace(" ", "\u00a0"), none, page.MUTED) }}</w:p>
{% endcall %}
{% call cell(twips[3]) %}
<w:p><w:pPr><w:pStyle w:val="Answer"/><w:jc w:val="right"/></w:pPr>{{ evidence(report.part(answer.section), page) }}</w:p>
{% endcall %}
</w:tr>
{% endfor %}
{% endcall %}
{% endmacro %}

{% macro halves(twips) %}
{% call grid("", twips, 0) %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>
{% for width in twips %}<w:tc><w:tcPr><w:tcW w:w="{{ width }}" w:type="dxa"/></w:tcPr></w:tc>{% endfor %}
</w:tr>
{% endcall %}
{% endmacro %}

{% macro step(number, words, part, page) %}
<w:p {{ W }}>{{ run(number ~ ".", none, page.INK, true) }}<w:r><w:tab/></w:r>{{ text(words ~ " ") }}{{ evidence(part, page) }}</w:p>
{% endmacro %}
