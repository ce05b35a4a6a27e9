import{a as e}from"./chunk-3SMBQNWN.js";var a=({label:t,style:r})=>e("span",`badge kind style-${r}`,t);export{a};
